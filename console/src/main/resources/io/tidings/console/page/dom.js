// Every element is made here, and strings only ever become text nodes. No markup is parsed, so none can be injected.

/** Makes an element from a tag with optional classes ('td.number'), then optional properties, then children. */
export function el(selector, ...content) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (content[0]?.constructor === Object) Object.assign(element, content.shift());
  element.append(...present(content));
  return element;
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...present(children));
  return element;
}

/** Replaces an element's children, and keeps the keyboard's focus on the control in the same place. */
export function fill(element, ...children) {
  const controls = () => [...element.querySelectorAll('a, button, input')];
  const focused = controls().indexOf(document.activeElement);
  element.replaceChildren(...present(children));
  controls()[focused]?.focus({ preventScroll: true });
}

/** Like fill, but does nothing while the data is the same, so that a refresh disturbs no click or selection. */
export function fillOnChange(element, data, render) {
  const shown = JSON.stringify(data);
  if (element.shown !== shown) fill(element, render(data));
  element.shown = shown;
}

/** A table with headings such as 'Name' or 'Backlog.number', or a sentence if it has no rows. */
export function table(headings, rows, whenEmpty) {
  if (!rows.length) return el('p.empty', whenEmpty);
  const heading = content => {
    if (content instanceof Node) return el('th', content);
    const [text, ...classes] = content.split('.');
    return el(['th', ...classes].join('.'), text);
  };
  return el('table', el('thead', el('tr', headings.map(heading))), el('tbody', rows));
}

export const title = (text, note) => el('h2', text, note && el('small', note));
export const badge = (text, tone) => el(`span.badge.${tone}`, text);

const present = children => children.flat(Infinity).filter(child => child != null && child !== false);
