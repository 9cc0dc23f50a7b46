import { el } from './dom.js';

const UNITS = [['d', 86_400], ['h', 3_600], ['min', 60], ['s', 1]];

export const number = value => value?.toLocaleString('en') ?? '–';
export const rate = value => value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 });
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;
export const sentenceCase = constant => constant[0] + constant.slice(1).toLowerCase();

export function duration(millis) {
  if (millis == null) return '–';
  const [unit, seconds] = UNITS.find(([, seconds]) => millis >= 2 * seconds * 1000) ?? UNITS.at(-1);
  return `${Math.floor(millis / 1000 / seconds)} ${unit}`;
}

export function time(instant) {
  const style = { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23' };
  const date = new Date(instant);
  if (date.getFullYear() !== new Date().getFullYear()) style.year = 'numeric';
  return el('time', { title: instant }, date.toLocaleString('en', style));
}

/** Drops the packages from the Java names in a text. */
export const simpleNames = text => text.replace(/\b(?:[a-z]\w*\.)+(?:[A-Z]\w*\$)*(?=[A-Z])/g, '');

export const kindOf = source => source.topic ? `subscription of ${source.topic}` : 'queue';
export const label = source => `${source.name} (${kindOf(source)})`;
export const sameSource = (a, b) => a.name === b.name && (a.topic ?? null) === (b.topic ?? null);

/** Indents JSON by its tokens. Parsing it would round long numbers and drop the zero of 10.10. */
export function indented(text) {
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  let depth = 0;
  const newLine = () => '\n' + '  '.repeat(Math.min(depth, 20));
  return text.replace(/"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g, token => {
    switch (token) {
      case '{': case '[': depth++; return token + newLine();
      case '}': case ']': depth--; return newLine() + token;
      case ',': return token + newLine();
      case ':': return ': ';
      default: return token.trim();
    }
  });
}
