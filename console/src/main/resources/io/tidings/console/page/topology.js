import { address, get } from './api.js';
import { el, fill, fillOnChange, title } from './dom.js';
import { count, number, sameSource, simpleNames } from './format.js';

export function topology(root) {
  const flows = el('div');
  fill(root, el('section.card',
    el('div.bar',
      title('Topology', 'messages flow from left to right'),
      el('a', { href: address('asyncapi.json'), download: 'asyncapi.json' }, 'Download as AsyncAPI')),
    el('div.flow.heads', el('span', 'Message types'), el('span', 'Queues and topics'),
      el('div.branch', el('span', 'Subscriptions'), el('span', 'Handlers on this node'))),
    flows));

  return async ({ sources }) => {
    const rows = sources.filter(row => !row.outbox).map(({ source, holds }) => ({ source, backlog: holds?.backlog, parked: holds?.deadLetters }));
    const channels = withForeign(await get('topology'), rows);
    fillOnChange(flows, [channels, rows], () => channels.length
      ? channels.map(channel => flow(channel, rows))
      : el('p.empty', 'Nothing is routed or handled yet.'));
  };
}

/** Adds the queues and topics that only other applications use. */
function withForeign(channels, rows) {
  for (const { source } of rows) {
    const [kind, name] = source.topic ? ['topic', source.topic] : ['queue', source.name];
    if (!channels.some(channel => channel.kind === kind && channel.name === name)) channels.push({ kind, name, types: [], handlers: [] });
  }
  return channels;
}

function flow({ kind, name, types, handlers }, rows) {
  const isTopic = kind === 'topic';
  const subscription = row => {
    const own = handlers.filter(handler => sameSource(handler.source, row.source));
    return el('div.branch', node(own.length ? 'subscription' : 'elsewhere', row.source.name, load(row)), el('div.fan', own.map(handlerNode)));
  };
  const queue = !isTopic && rows.find(row => sameSource(row.source, { name }));
  return el('div.flow',
    el('div.fan.in', types.map(type => el('div', node('type', type)))),
    node(kind, name, [kind, queue && [' · ', load(queue)]]),
    isTopic
      ? el('div.fan', rows.filter(row => row.source.topic === name).map(subscription))
      : handlers.length > 0 && el('div.branch', el('div.edge'), el('div.fan', handlers.map(handlerNode))));
}

const node = (kind, name, note) => el(`div.node.${kind}`, name, note && el('small', note));

const handlerNode = ({ name, exactlyOnce }) =>
  el('div', { title: name }, node('handler', simpleNames(name).split('(')[0], exactlyOnce ? 'exactly once' : 'at least once'));

const load = ({ backlog, parked }) => [`${number(backlog)} waiting`, parked > 0 && [' · ', el('span.bad', count(parked, 'dead letter'))]];
