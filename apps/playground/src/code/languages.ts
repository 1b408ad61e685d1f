import type { Question, Sizes } from '../model/questions.js';
import { C } from './c.js';
import { CSHARP } from './csharp.js';
import { GDSCRIPT } from './gdscript.js';
import { JAVASCRIPT } from './javascript.js';
import { PYTHON } from './python.js';
import type { Line } from './writing.js';

export const LANGUAGES = {
  c: { title: 'C', writer: C },
  javascript: { title: 'JavaScript', writer: JAVASCRIPT },
  python: { title: 'Python', writer: PYTHON },
  gdscript: { title: 'GDScript', writer: GDSCRIPT },
  csharp: { title: 'C#', writer: CSHARP },
};

export type LanguageName = keyof typeof LANGUAGES;

/** The code takes `world` for granted and, under fog, `explored`. C also takes `query`. */
export function codeOf(language: LanguageName, question: Question, sizes: Sizes): string {
  const write = LANGUAGES[language].writer[question.kind] as (
    question: Question,
    sizes: Sizes,
  ) => Line[];
  return write(question, sizes).filter(Boolean).join('\n');
}
