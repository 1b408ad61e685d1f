/** A Vite plug-in that adds the manual to the built site, so that the page's links to it work on any host. */
import { readFileSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { Marked } from 'marked';
import { gfmHeadingId } from 'marked-gfm-heading-id';
import type { Plugin } from 'vite';

const STYLE = `
:root { color-scheme: dark; font: 16px/1.55 system-ui, sans-serif; background: #121823; color: #eef2f8 }
body { max-width: 58rem; margin: auto; padding: 1rem 1rem 4rem }
a { color: #56b4e9 }
nav a { margin-right: 1rem }
img { max-width: 100% }
code { font: 0.88em ui-monospace, monospace }
pre { padding: 0.8rem; overflow-x: auto; border-radius: 8px; background: #1a2230 }
table { display: block; overflow-x: auto; border-collapse: collapse }
td, th { padding: 0.3rem 0.6rem; border: 1px solid #3a485f; text-align: left; vertical-align: top }`;

const IMAGE = /\.(png|svg|gif|jpg)$/;

/** Markdown becomes a page. Any other text gets a name under which a server sends it as text. */
function publishedName(path: string): string {
  if (path.endsWith('.md')) return path.replace(/md$/, 'html');
  return IMAGE.test(path) ? path : `${path}.txt`;
}

function pageOf(path: string, body: string): string {
  const top = posix.relative(posix.dirname(path), '.') || '.';
  const title = /<h1[^>]*>(.*?)<\/h1>/.exec(body)?.[1].replace(/<.*?>/g, '') ?? 'tilelore';
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="${top}/../icon.svg"><style>${STYLE}</style>
<nav><a href="${top}/README.html#the-manual">Manual</a><a href="${top}/../">Playground</a></nav>${body}`;
}

/** Publishes the README of the checkout at `root`, and every file that links lead to from there. */
export function manual(root: string): Plugin {
  const markdown = new Marked(gfmHeadingId());
  const isFile = (path: string) =>
    !path.startsWith('..') && statSync(posix.join(root, path), { throwIfNoEntry: false })?.isFile();
  return {
    name: 'manual',
    generateBundle() {
      const paths = new Set(['README.md']);
      for (const path of paths) {
        const relink = (whole: string, attribute: string, link: string) => {
          const target = posix.join(posix.dirname(path), link);
          if (!isFile(target)) return whole;
          paths.add(target);
          return `${attribute}${publishedName(link)}`;
        };
        const bytes = readFileSync(posix.join(root, path));
        const html = path.endsWith('.md') && markdown.parse(bytes.toString(), { async: false });
        const source = html ? pageOf(path, html.replace(/(href="|src=")([^"#]+)/g, relink)) : bytes;
        this.emitFile({ type: 'asset', fileName: `manual/${publishedName(path)}`, source });
      }
    },
  };
}
