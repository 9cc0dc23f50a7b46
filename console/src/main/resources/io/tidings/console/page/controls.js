import { query } from './api.js';
import { el } from './dom.js';
import { number } from './format.js';

let toastTimer;

export function toast(text, failure = false) {
  const element = Object.assign(document.getElementById('toast'), { textContent: text, hidden: false });
  element.classList.toggle('failure', failure);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.hidden = true, failure ? 12_000 : 5_000);
}

/**
 * A button that runs a task, once at a time. It shows the text that the task returns, or its failure, and refreshes the
 * page. A task that changed nothing returns null.
 */
export function action(text, task, selector = 'button') {
  const button = el(selector, text);
  button.onclick = async () => {
    button.disabled = true;
    try {
      const outcome = await task();
      if (outcome === null) return;
      toast(outcome);
    } catch (failure) {
      toast(failure.message, true);
    } finally {
      button.disabled = false;
    }
    dispatchEvent(new Event('refresh'));
  };
  return button;
}

/** Opens a dialog. Choices are [text, selector] pairs; `answer` gives the chosen text, or '' if it was dismissed. */
export function dialog(heading, content, choices, selector = 'dialog') {
  const buttons = choices.map(([text, style = 'button']) => el(style, { onclick: () => box.close(text) }, text));
  const box = el(selector, { ariaLabel: heading }, el('h2', heading), el('div', content), el('footer', buttons));
  const answer = new Promise(resolve => box.onclose = () => {
    box.remove();
    resolve(box.returnValue);
  });
  document.body.append(box);
  box.showModal();
  buttons[0].focus();
  return { box, answer };
}

export async function confirmed(question, content, verb, refusal = 'Cancel') {
  const style = verb === 'Delete' ? 'button.danger' : 'button.primary';
  return await dialog(question, content, [[refusal], [verb, style]]).answer === verb;
}

/** A view's filters live in the address, so that it can be bookmarked and shared. */
export const link = (view, parameters) => `#${view}?${query(parameters)}`;

export function pager(offset, pageSize, total, go) {
  const turn = (text, to, disabled) => el('button', { disabled, onclick: () => go(to) }, text);
  const last = Math.floor((total - 1) / pageSize) * pageSize;
  return (total > pageSize || offset > 0) && el('div.bar',
    el('span.muted', `${number(Math.min(offset + 1, total))}–${number(Math.min(offset + pageSize, total))} of ${number(total)}`),
    turn('First', 0, offset === 0),
    turn('Previous', Math.max(0, offset - pageSize), offset === 0),
    turn('Next', offset + pageSize, offset >= last),
    turn('Last', last, offset >= last));
}
