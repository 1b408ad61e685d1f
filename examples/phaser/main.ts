/**
 * A Phaser tilemap with paths and fog of war. Phaser draws the Tiled map, and tilelore reads the
 * same file for its walls and costs. Run it with `npx vite examples/phaser`.
 */
import Phaser from 'phaser';
import { findPath, Fog, Screen } from 'tilelore';
import { loadMap } from 'tilelore/maps';

const MAP = 'yard.tmj';
const [GRASS, WALL] = [1, 2];
const SIGHT_RADIUS = 7;
const STEP_MILLISECONDS = 70;

const { world, tiled } = await loadMap(MAP);
const screen = new Screen(world, tiled?.screen);
const fog = new Fog(world);

function say(text: string): void {
  (document.getElementById('status') as HTMLElement).textContent = text;
}

class Yard extends Phaser.Scene {
  #ground!: Phaser.Tilemaps.TilemapLayer;
  #trail!: Phaser.GameObjects.Graphics;
  #hero!: Phaser.GameObjects.Arc;
  #cell = tiled?.findObject('hero')?.cell ?? 0;
  #goal = this.#cell;

  preload(): void {
    this.load.tilemapTiledJSON('map', MAP);
    this.load.svg('tiles', 'tiles.svg');
  }

  create(): void {
    const map = this.make.tilemap({ key: 'map' });
    map.addTilesetImage('tiles');
    this.#ground = map.createLayer('Ground', 'tiles') as Phaser.Tilemaps.TilemapLayer;
    this.#ground.forEachTile((tile) => tile.setAlpha(0));
    this.#trail = this.add.graphics();
    const { x, y } = screen.cellToPixel(this.#cell);
    this.#hero = this.add.circle(x, y, 11, 0xffd54a).setStrokeStyle(2, 0x14161c);
    this.input.on('pointerdown', (pointer: Phaser.Input.Pointer) => this.#click(pointer));
    this.#look();
  }

  override update(): void {
    if (this.#goal !== this.#cell && !this.tweens.isTweening(this.#hero)) this.#step();
  }

  #tileOf(cell: number): Phaser.Tilemaps.Tile {
    const { x, y } = world.coords(cell);
    return this.#ground.getTileAt(x, y) as Phaser.Tilemaps.Tile;
  }

  #click(pointer: Phaser.Input.Pointer): void {
    const cell = screen.pixelToCell({ x: pointer.worldX, y: pointer.worldY });
    if (cell === undefined || cell === this.#cell) return;
    if (pointer.event.shiftKey) this.#toggleWall(cell);
    else this.#goal = cell;
  }

  /** An edit goes to both the tilemap and the world. */
  #toggleWall(cell: number): void {
    const wasOpen = world.blocks(cell) === 'none';
    this.#tileOf(cell).index = wasOpen ? WALL : GRASS;
    world.setBlocks(cell, wasOpen ? 'both' : 'none');
    world.setCost(cell, 1);
    this.#look();
  }

  /** A path takes microseconds, so the hero finds a new one for each step. */
  #step(): void {
    const rules = { explored: fog.explored, unknown: 'open', nearest: true } as const;
    const { cells } = findPath(world, this.#cell, this.#goal, rules);
    const pixels = Array.from(cells, (cell) => screen.cellToPixel(cell));
    this.#trail.clear().fillStyle(0xffffff);
    for (const { x, y } of pixels.slice(1)) this.#trail.fillCircle(x, y, 3);
    if (cells.length < 2) {
      this.#goal = this.#cell;
      return;
    }
    this.#cell = cells[1];
    this.tweens.add({ targets: this.#hero, ...pixels[1], duration: STEP_MILLISECONDS });
    this.#look();
  }

  /** Only the tiles that came into sight or went out of it are touched. */
  #look(): void {
    fog.setViewer(0, { cell: this.#cell, radius: SIGHT_RADIUS, rules: { metric: 'rounded' } });
    for (const cell of fog.update().cells)
      this.#tileOf(cell).setAlpha(fog.visible.has(cell) ? 1 : 0.45);
    const { x, y } = world.coords(this.#cell);
    say(`At ${x},${y}, with ${fog.visible.size} tiles in sight.`);
  }
}

const { x: width, y: height } = screen.bounds().most;
new Phaser.Game({ parent: 'game', width, height, backgroundColor: '#14161c', scene: Yard });
