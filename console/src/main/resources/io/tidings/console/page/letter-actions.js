import { address, get, post } from './api.js';
import { confirmed, dialog } from './controls.js';
import { el } from './dom.js';
import { count, indented, label, number, simpleNames, time } from './format.js';

const VERBS = {
  Replay: { path: 'dead-letters/replay', done: 'Replayed', effect: 'Each goes back to where it failed, with a fresh count of attempts.' },
  Delete: { path: 'dead-letters/delete', done: 'Deleted', effect: 'This cannot be undone.' },
};

const idOf = letter => ({ ...letter.source, entry: letter.entry });

export async function inspect(letter) {
  const { body, size, cut, stackTrace, headers } = await get('dead-letters/entry', idOf(letter));
  const content = [
    el('p.muted', `Failed in ${label(letter.source)}. Parked `, time(letter.parkedAt), '.'),
    el('p.bad', letter.reason),
    el('h3', 'Body ', el('small', `${count(size, 'byte')}${cut ? ', of which this is the start' : ''} · `,
      el('a', { href: address('dead-letters/body', idOf(letter)) }, 'Download'))),
    el('pre', indented(body)),
    stackTrace && [el('h3', 'Stack trace'), el('pre', stackTrace)],
    el('h3', 'Headers'),
    el('dl', Object.entries(headers).map(([name, value]) => [el('dt', name), el('dd', value)])),
  ];
  const choices = [['Close'], ['Delete', 'button.danger'], ['Replay', 'button.primary']];
  const verb = await dialog(simpleNames(letter.type) || 'Dead letter', content, choices, 'dialog.wide').answer;
  return verb in VERBS ? actOnChosen(verb, [letter]) : null;
}

export async function actOnChosen(verb, letters) {
  if (verb === 'Delete' && !await confirmed(`Delete ${count(letters.length, 'dead letter')}?`, el('p', VERBS.Delete.effect), verb)) return null;
  const answer = await post(VERBS[verb].path, { letters: letters.map(idOf) });
  return report(verb, answer.count, letters.length);
}

/** Works a slice at a time, and never on more or later letters than the operator was shown. */
export async function actOnMatching(verb, filter, { total, asOf }) {
  const scope = `Those of ${filter.name ? label(filter) : 'every queue and subscription'}${filter.text ? ` that match “${filter.text}”` : ''}.`;
  if (!await confirmed(`${verb} ${count(total, 'dead letter')}?`, [el('p', scope), el('p', VERBS[verb].effect)], verb)) return null;

  const [bar, note] = [el('progress', { max: total, value: 0 }), el('p.muted', 'Keep this page open.')];
  const { box } = dialog(`${verb} ${count(total, 'dead letter')}`, [note, bar], [['Stop']]);
  let done = 0;
  try {
    while (done < total && box.open) {
      const slice = await post(`${VERBS[verb].path}-matching`, { ...filter, until: asOf, limit: total - done });
      if (!slice.count) break;
      bar.value = done += slice.count;
      note.textContent = `${number(done)} done. Keep this page open.`;
    }
  } catch (failure) {
    throw new Error(`${report(verb, done, total)} ${failure.message}`);
  } finally {
    box.close();
  }
  return report(verb, done, total);
}

const report = (verb, done, wanted) => `${VERBS[verb].done} ${done < wanted ? `${number(done)} of ` : ''}${count(wanted, 'dead letter')}.`;
