/** What the pointer does on the map and on the two insets. */
import type { Point } from 'tilelore';
import { reportFailure, type App } from './app.js';
import { find, onToggle } from './dom.js';
import { onGestures } from './gestures.js';

function setUpMap(app: App): void {
  const map = find('#map');
  onGestures(map, {
    hover(at) {
      app.call('hover', at).then((canGrab) => map.classList.toggle('grab', canGrab), reportFailure);
    },
    leave: () => app.send('leave'),
    press: (at, isFinger) => app.send('press', at, isFinger),
    tap: (at) => app.send('tap', at),
    drag: (from, to, plain) => app.send('drag', from, to, plain),
    release: () => app.send('release'),
    zoom: (factor, about) => app.send('zoom', factor, about),
  });
}

const shareOf = (element: HTMLElement, { x, y }: Point) => ({
  x: x / element.clientWidth,
  y: y / element.clientHeight,
});

export function setUpPointer(app: App): void {
  setUpMap(app);
  const [view3d, minimap] = [find('#view-3d'), find('#minimap')];
  onGestures(minimap, { tap: (at) => app.send('visit', 'minimap', shareOf(minimap, at)) });
  onGestures(view3d, {
    tap: (at) => app.send('visit', 'view3d', shareOf(view3d, at)),
    drag(from, to) {
      const { x, y } = shareOf(view3d, { x: to.x - from.x, y: to.y - from.y });
      app.send('turnView3d', 3 * x, 3 * y);
    },
  });
  onToggle(find('#enlarge'));
  find('#zoom-in').addEventListener('click', () => app.send('zoom', 1.25));
  find('#zoom-out').addEventListener('click', () => app.send('zoom', 0.8));
  find('#find').addEventListener('click', () => app.send('showTrip'));
  app.on('report', ({ hasMinimap }) => (find('#minimap-frame').hidden = !hasMinimap));
}
