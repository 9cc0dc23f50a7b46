import { post } from './api.js';
import { SERIES, sparkline, throughputChart } from './chart.js';
import { action, confirmed, link } from './controls.js';
import { badge, el, fill, fillOnChange, table, title } from './dom.js';
import { count, duration, kindOf, label, number, rate, sameSource, sentenceCase } from './format.js';

const TONES = { STARTING: 'muted', RUNNING: 'good', PAUSED: 'warn', FAILING: 'bad', STUCK: 'bad' };
const HEADINGS = ['Name', 'Consumer', 'Backlog.number', 'Oldest.number', 'Handled per second.number', 'Dead letters.number', ''];

export function queues(root) {
  const [tiles, chart, list] = [el('div.tiles'), el('div'), el('div')];
  fill(root, tiles,
    el('section.card',
      el('div.bar', title('Throughput', 'messages per second on this node'), SERIES.map(([, name, tone]) => el(`span.legend.${tone}`, name))),
      chart),
    el('section.card', el('div.bar', title('Queues and subscriptions', 'backlogs are over all nodes')), list));

  return ({ sources, throughput }) => {
    fill(tiles, summary(sources, throughput));
    fill(chart, throughputChart(throughput));
    fillOnChange(list, sources, () => table(HEADINGS, sources.map(row => line(row, sources)), 'There are no queues or subscriptions yet.'));
  };
}

function summary(sources, throughput) {
  const holds = sources.map(row => row.holds).filter(Boolean);
  const sum = key => holds.length ? holds.reduce((total, held) => total + held[key], 0) : null;
  const ages = holds.map(held => held.oldestMillis).filter(age => age != null);
  const tile = (name, value, selector = 'strong') => el('div.card', el('span.muted', name), el(selector, value));
  return [
    tile('Waiting', number(sum('backlog'))),
    tile('Longest wait', duration(ages.length ? Math.max(...ages) : null)),
    tile('Handled per second', rate(throughput.at(-1)?.completed ?? 0)),
    tile('Dead letters', number(sum('deadLetters')), sum('deadLetters') ? 'strong.bad' : 'strong'),
  ];
}

function line(row, sources) {
  const { source, holds, consumer, outbox } = row;
  const parked = number(holds?.deadLetters);
  return el('tr',
    el('td', source.name, el('small', outbox ? 'outbox, in the store' : kindOf(source))),
    el('td', state(row), consumer?.problem && el('small', consumer.problem)),
    el('td.number', number(holds?.backlog)),
    el('td.number', duration(holds?.oldestMillis)),
    el('td.number', consumer ? [rate(consumer.rates.at(-1) ?? 0), sparkline(consumer.rates)] : '–'),
    el('td.number', holds?.deadLetters && !outbox ? el('a.bad', { href: link('dead-letters', source) }, parked) : parked),
    el('td.actions', !outbox && actions(row, sources)));
}

function state({ holds, consumer, outbox }) {
  if (consumer) return badge(sentenceCase(consumer.state), TONES[consumer.state]);
  if (outbox) return badge('Relay', 'muted');
  if (holds?.idleMillis) return badge(`Idle for ${duration(holds.idleMillis)}`, 'warn');
  return badge(holds?.idleMillis === 0 ? 'Elsewhere' : 'Not on this node', 'muted');
}

function actions({ source, holds, consumer }, sources) {
  if (consumer) {
    return consumer.state === 'PAUSED'
      ? action('Resume', () => post('sources/resume', source).then(() => `Resumed ${source.name} on this node.`), 'button.primary')
      : action('Pause', () => post('sources/pause', source).then(() => `Paused ${source.name} on this node. Other nodes go on.`));
  }
  const targets = sources.filter(row => !row.outbox).map(row => row.source).filter(other => !sameSource(other, source));
  return holds?.idleMillis !== 0 && [
    holds?.backlog > 0 && targets.length > 0 && action('Move', () => move(source, holds.backlog, targets)),
    source.topic && action('Delete', () => remove(source, holds?.backlog), 'button.danger'),
  ];
}

async function move(source, backlog, targets) {
  // A renamed bean's successor is on the same topic.
  const sorted = targets.toSorted((a, b) => (b.topic === source.topic) - (a.topic === source.topic));
  const choice = el('select', { ariaLabel: 'Target' }, sorted.map(target => el('option', label(target))));
  const content = [el('p', `${count(backlog, 'message')} of ${label(source)} will go to:`), choice];
  if (!await confirmed('Move the backlog?', content, 'Move')) return null;
  const to = sorted[choice.selectedIndex];
  const moved = await post('sources/move', { ...source, to });
  return `Moved ${count(moved.count, 'message')} to ${to.name}.`;
}

async function remove(source, backlog) {
  const content = el('p', `This deletes ${label(source)} for good, with the ${count(backlog, 'message')} waiting in it.`);
  if (!await confirmed('Delete the subscription?', content, 'Delete')) return null;
  await post('sources/delete', source);
  return `Deleted ${source.name}.`;
}
