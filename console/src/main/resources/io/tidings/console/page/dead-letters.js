import { get } from './api.js';
import { action, pager } from './controls.js';
import { el, fill, fillOnChange, table, title } from './dom.js';
import { count, kindOf, label, number, sameSource, simpleNames, time } from './format.js';
import { actOnChosen, actOnMatching, inspect } from './letter-actions.js';

const TYPING_MILLIS = 250;

/** The list does not refresh by itself: rows must not move while somebody picks some to delete. */
export function deadLetters(root, parameters, navigate) {
  const [heading, list] = [el('div'), el('div')];
  const sourceChoice = el('select', { ariaLabel: 'Source', onchange: () => navigate(JSON.parse(sourceChoice.value)) });
  const search = el('input', { type: 'search', placeholder: 'Search id, type or reason', ariaLabel: 'Search', value: parameters.text ?? '' });
  let typing;
  search.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => search.isConnected && navigate({ text: search.value }), TYPING_MILLIS);
  };
  const refresh = el('button', { onclick: () => navigate({ offset: parameters.offset }) }, 'Refresh');
  fill(root, el('section.card.letters', el('div.bar', heading, search, sourceChoice, refresh), list));

  let latest = 0;
  let stale = true;
  return async ({ sources }, asked) => {
    if (!asked && !stale) return;
    stale = true;
    const turn = ++latest;
    const { topic, name, text } = parameters;
    const filter = { topic, name, text };
    const offset = Number(parameters.offset) || 0;
    const page = await get('dead-letters', { ...filter, offset });
    if (turn !== latest || !list.isConnected) return;
    if (offset > 0 && !page.letters.length) return navigate({});
    stale = false;
    showSources(sourceChoice, sources, filter);
    fill(heading, title(count(page.total, 'dead letter'), 'oldest first'));
    showPage(list, page, filter, pager(offset, page.pageSize, page.total, to => navigate({ offset: to })));
  };
}

function showSources(select, sources, filter) {
  const choices = sources.filter(row => row.holds?.deadLetters && !row.outbox).map(row => row.source);
  if (filter.name && !choices.some(source => sameSource(source, filter))) choices.push(filter);
  const option = (text, { topic = null, name = null }) => el('option', { value: JSON.stringify({ topic, name }) }, text);
  fillOnChange(select, choices, () => [option('All queues and subscriptions', {}), choices.map(source => option(label(source), source))]);
  select.selectedIndex = 1 + choices.findIndex(source => sameSource(source, filter));
}

function showPage(list, page, filter, pages) {
  const buttons = el('div.bar');
  const boxes = page.letters.map(letter => el('input', { type: 'checkbox', ariaLabel: `Select ${letter.id}`, onchange: showButtons }));
  const all = el('input', { type: 'checkbox', ariaLabel: 'Select this page' });
  all.onchange = () => {
    for (const box of boxes) box.checked = all.checked;
    showButtons();
  };

  function showButtons() {
    const chosen = page.letters.filter((_, i) => boxes[i].checked);
    const scope = chosen.length ? `${chosen.length} selected` : `all ${number(page.total)}`;
    const act = verb => chosen.length ? actOnChosen(verb, chosen) : actOnMatching(verb, filter, page);
    all.checked = chosen.length === boxes.length;
    fill(buttons, [
      action(`Replay ${scope}`, () => act('Replay'), 'button.primary'),
      action(`Delete ${scope}`, () => act('Delete'), 'button.danger'),
    ]);
  }

  showButtons();
  const empty = filter.text || filter.name ? 'No dead letter matches.' : 'No message is parked.';
  const rows = page.letters.map((letter, i) => line(letter, boxes[i]));
  fill(list,
    page.total > 0 && el('div.bar.tools', buttons, pages),
    table([all, 'Message.message', 'Reason.reason', 'Failed in', 'Parked'], rows, empty));
}

function line(letter, box) {
  return el('tr',
    el('td.tight', box),
    el('td.clip', action(simpleNames(letter.type) || 'No type', () => inspect(letter), 'button.link'), el('small', letter.id)),
    el('td', { title: letter.reason }, el('div.two-lines', simpleNames(letter.reason))),
    el('td.clip', letter.source.name, el('small', kindOf(letter.source))),
    el('td.tight', time(letter.parkedAt)));
}
