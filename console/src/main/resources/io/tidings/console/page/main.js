// Shows the view that the address names, and keeps it fresh.
//
// A view is a function of (root, parameters, navigate) that draws its frame, and returns a function that fills it in.
// That one gets the overview of all sources, and whether a person or only the timer asked for it.

import { get } from './api.js';
import { link } from './controls.js';
import { deadLetters } from './dead-letters.js';
import { el, fillOnChange } from './dom.js';
import { number } from './format.js';
import { jobs } from './jobs.js';
import { queues } from './queues.js';
import { topology } from './topology.js';

const VIEWS = new Map([['queues', queues], ['topology', topology], ['dead-letters', deadLetters], ['jobs', jobs]]);
const REFRESH_MILLIS = 2000;

let update;
let timer;
let latest = 0;
let pressed = false;

function open() {
  const [asked, search] = location.hash.slice(1).split('?');
  const name = VIEWS.has(asked) ? asked : 'queues';
  for (const tab of document.querySelectorAll('nav a')) tab.ariaCurrent = tab.hash === `#${name}` ? 'page' : null;
  const parameters = Object.fromEntries(new URLSearchParams(search));
  const navigate = changes => {
    history.replaceState(null, '', link(name, Object.assign(parameters, { offset: 0 }, changes)));
    refresh(true);
  };
  update = VIEWS.get(name)(document.querySelector('main'), parameters, navigate);
  refresh(true);
}

async function refresh(asked) {
  clearTimeout(timer);
  const turn = ++latest;
  const started = performance.now();
  // Redrawing under a pressed button would swallow its click.
  if (asked || !(document.hidden || pressed)) {
    const problems = [];
    try {
      const overview = await get('sources');
      if (turn !== latest) return;
      showHeader(overview);
      problems.push(...overview.problems);
      showProblems(problems);
      await update(overview, asked);
    } catch (failure) {
      if (turn === latest) showProblems([...problems, failure.message]);
    }
  }
  // A slow server is asked less often.
  const delay = Math.min(30_000, Math.max(REFRESH_MILLIS, 3 * (performance.now() - started)));
  if (turn === latest) timer = setTimeout(refresh, delay, false);
}

function showHeader({ service, transport, sources }) {
  const parked = sources.reduce((sum, row) => sum + (row.outbox ? 0 : row.holds?.deadLetters ?? 0), 0);
  Object.assign(document.getElementById('parked'), { textContent: number(parked), hidden: !parked });
  document.getElementById('service').textContent = `${service ?? 'application'} · ${transport}`;
  document.title = service ? `${service} · Tidings` : 'Tidings';
}

function showProblems(problems) {
  fillOnChange(document.getElementById('problems'), problems, () => problems.map(problem => el('p', problem)));
}

addEventListener('hashchange', open);
addEventListener('refresh', () => refresh(true));
for (const type of ['pointerdown', 'pointerup', 'pointercancel']) addEventListener(type, () => pressed = type === 'pointerdown');
open();
