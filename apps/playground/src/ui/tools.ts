/** The tools, the hint that says what to try, undo and redo, and the storeys. */
import { nearestScene } from '../model/scenes.js';
import type { Tool } from '../model/tools.js';
import type { Facts } from '../worker/protocol.js';
import type { App } from './app.js';
import { addButton, find, markChosen, setText } from './dom.js';

/** In a hint, {one|other} has a form for a mouse and a form for a finger. */
const TOOLS: Record<Tool, [name: string, icon: string, hint: string]> = {
  plan: [
    'Flag',
    'M5 18V3l10 3.5L5 10',
    '{Click|Tap} to plant the flag, or drag the flag or the unit. Drag the ground to scroll, and {use the wheel|pinch} to zoom.',
  ],
  walk: [
    'Walk',
    'M5 3l11 7-5 1.5L8.5 17z',
    '{Click|Tap} a tile, and the unit walks there.{ The arrow keys steer it too.|} Drag the ground to scroll.',
  ],
  wall: [
    'Wall',
    'M2 4h16v12H2zM2 10h16M10 4v6M6 10v6M14 10v6',
    'Drag to build walls, which block movement and sight. Scroll with {the right button|two fingers}.',
  ],
  mud: [
    'Mud',
    'M2 7q2-3 4 0t4 0 4 0 4 0M2 13q2-3 4 0t4 0 4 0 4 0',
    'Drag to spread mud, where a step costs 5. The path goes round it if that is cheaper.',
  ],
  raise: [
    'Raise',
    'M2 17h16M10 13V3M5 8l5-5 5 5',
    'Drag to raise the ground. It hides what is behind it, and a rise of 3 is a cliff.',
  ],
  lower: [
    'Lower',
    'M2 17h16M10 3v10M5 8l5 5 5-5',
    'Drag to lower the ground. A drop of 3 is a cliff.',
  ],
  road: [
    'Road',
    'M7 3L3 17M13 3l4 14M10 4v2M10 9v2M10 14v3',
    'Drag over land to build a road. A step along it takes a third of a move, and it bridges rivers.',
  ],
  city: [
    'City',
    'M3 17V5h3v3h2.5V5h3v3H14V5h3v12zM8.5 17v-4h3v4',
    '{Click|Tap} on land to found a city. It claims the tiles that it reaches before any other city does.',
  ],
  torch: [
    'Torch',
    'M10 2q5 5 3 7.5a4 4 0 01-6 0Q5 7 10 2zM10 11v7',
    '{Click|Tap} to light a torch, or to put one out. Walls cast shadows, and light spills through windows.',
  ],
  dig: [
    'Dig',
    'M3 17L13 7M6 4q9-1 10 10',
    'Drag to clear the map’s own walls, woods and rough ground.',
  ],
  erase: [
    'Erase',
    'M7 17l-5-5 9-9 7 7-7 7zM6 8l7 7M11 17h7',
    'Drag to take your paint off. The ground comes back as it was.',
  ],
};

const OWN_MAP_LESSON =
  'Dark tiles block the way; change that under “What blocks”{|, below}. Drag the flag or the green unit for another path.';

const HOLE_LESSONS = {
  paper:
    'A violet line is the rim of a hole, laid flat. Drag the flag over it, to the darker side of the sheet.',
  tunnel:
    'A violet line is the mouth of a tunnel. Drag the flag over it, to come out half way round the world.',
};

const SVG = 'http://www.w3.org/2000/svg';

function icon(outline: string): SVGElement {
  const svg = document.createElementNS(SVG, 'svg');
  svg.setAttribute('viewBox', '0 0 20 20');
  svg.appendChild(document.createElementNS(SVG, 'path')).setAttribute('d', outline);
  return svg;
}

/** Shows a hint in the words for whatever the user last pointed with. */
function setUpHint(): (hint: string) => void {
  let [shown, isFinger] = ['', matchMedia('(pointer: coarse)').matches];
  const show = (hint: string) =>
    setText(find('#hint'), (shown = hint).replace(/\{(.*?)\|(.*?)\}/g, isFinger ? '$2' : '$1'));
  document.addEventListener('pointerdown', ({ pointerType }) => {
    isFinger = pointerType === 'touch';
    show(shown);
  });
  return show;
}

function showStoreys(app: App, { levels, isBuilding }: Facts): void {
  const group = find('#storeys');
  group.replaceChildren();
  for (let level = levels - 1; levels > 1 && level >= 0; level--) {
    const name = !isBuilding ? `Level ${level}` : level ? `Floor ${level}` : 'Ground';
    addButton(group, name, name, () => app.send('showLevel', level)).value = String(level);
  }
}

export function setUpTools(app: App): void {
  const showHint = setUpHint();
  const group = find('#tools');
  let shown: { facts: Facts; key?: string; tool: Tool } | undefined;
  const choose = (tool: Tool, hint: string) => {
    if (shown) shown.tool = tool;
    app.send('setTool', tool);
    markChosen(group, tool);
    showHint(hint);
  };
  app.on('world', (facts) => {
    if (facts === shown?.facts) return;
    const scene = nearestScene(facts.work.settings);
    const lesson = facts.reading
      ? OWN_MAP_LESSON
      : facts.holes
        ? HOLE_LESSONS[facts.holes]
        : scene.lesson;
    const hintOf = (tool: Tool) => (tool === scene.tool ? lesson : TOOLS[tool][2]);
    group.replaceChildren();
    for (const tool of facts.tools) {
      const [name, outline] = TOOLS[tool];
      const button = addButton(group, name, name, () => choose(tool, hintOf(tool)));
      Object.assign(button, { value: tool }).prepend(icon(outline));
    }
    // Another choice of what blocks opens the world anew, but the tool stays in hand.
    const tool = shown && shown.key === app.journal.key ? shown.tool : scene.tool;
    shown = { facts, key: app.journal.key, tool };
    choose(tool, hintOf(tool));
    showStoreys(app, facts);
  });
  app.on('report', ({ level }) => markChosen(find('#storeys'), String(level)));
  for (const name of ['undo', 'redo'] as const)
    find(`#${name}`).addEventListener('click', () => app.send(name));
  app.on('work', ({ steps, done }) => {
    find<HTMLButtonElement>('#undo').disabled = done === 0;
    find<HTMLButtonElement>('#redo').disabled = done === steps.length;
  });
}
