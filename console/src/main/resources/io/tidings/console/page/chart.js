import { el, svg } from './dom.js';
import { duration, rate } from './format.js';

export const SERIES = [['completed', 'Handled', 'accent'], ['retried', 'Retried', 'warn'], ['parked', 'Parked', 'bad']];

const SHORTEST_SPAN_MILLIS = 60_000;

export function throughputChart(samples) {
  const end = samples.at(-1)?.time ?? 0;
  const span = Math.max(SHORTEST_SPAN_MILLIS, end - (samples[0]?.time ?? 0));
  const top = roundUp(Math.max(1, ...samples.flatMap(sample => SERIES.map(([key]) => sample[key]))));
  const curves = SERIES.filter(([key]) => key === 'completed' || samples.some(sample => sample[key]))
    .reverse()
    .map(([key, , tone]) => curve(samples.map(sample => [1 - (end - sample.time) / span, sample[key] / top]), tone));
  return el('div.chart',
    el('div.rates', [top, top / 2, 0].map(value => el('span', rate(value)))),
    canvas({ role: 'img', 'aria-label': 'Messages per second' },
      [0, 0.5, 1].map(y => svg('line', { x1: 0, x2: 1, y1: y, y2: y })), curves),
    el('div.times', el('span', `${duration(span)} ago`), el('span', 'now')));
}

export function sparkline(rates) {
  const top = Math.max(1, ...rates);
  const steps = Math.max(1, rates.length - 1);
  return canvas({ class: 'spark', 'aria-hidden': true }, curve(rates.map((value, i) => [i / steps, value / top]), 'accent'));
}

/** Points run from 0 to 1 on both axes, and the style sheet gives the size. */
function canvas(attributes, ...content) {
  return svg('svg', { viewBox: '0 0 1 1', preserveAspectRatio: 'none', ...attributes }, content);
}

function curve(points, tone) {
  const line = points.map(([x, y]) => `${x},${1 - y}`).join(' ');
  return points.length > 0 && svg('g', { class: tone },
    svg('polygon', { points: `${points[0][0]},1 ${line} ${points.at(-1)[0]},1` }),
    svg('polyline', { points: line }));
}

function roundUp(value) {
  const magnitude = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 4, 6, 8, 10].map(step => step * magnitude).find(round => round >= value);
}
