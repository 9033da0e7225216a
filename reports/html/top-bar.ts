import { redrawCharts } from './charts.js';
import { h } from './dom.js';
import { recall, remember } from './storage.js';

function themeButton(): HTMLElement {
  const button = h('button', { type: 'button', class: 'theme', 'aria-label': 'Dark theme', title: 'Dark theme' });
  const apply = (isDark: boolean) => {
    document.documentElement.dataset.theme = isDark ? 'dark' : 'light';
    button.ariaPressed = String(isDark);
    redrawCharts();
  };
  const system = matchMedia('(prefers-color-scheme: dark)');
  const follow = () => apply((recall('localStorage', 'theme') || (system.matches && 'dark')) === 'dark');
  system.addEventListener('change', follow);
  button.addEventListener('click', () => {
    const isDark = button.ariaPressed !== 'true';
    // Choosing the system's theme goes back to following it.
    remember('localStorage', 'theme', isDark === system.matches ? '' : isDark ? 'dark' : 'light');
    follow();
  });
  follow();
  return button;
}

/** `sections` are the ids of the overview's sections. */
export function topBar(sections: string[]): { bar: HTMLElement; input: HTMLInputElement } {
  const input = h('input', {
    type: 'search',
    placeholder: 'Search cases',
    'aria-label': 'Search cases',
    'aria-keyshortcuts': '/',
  });
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    input.focus();
  });
  const links = sections.map((id) => h('a', { href: `#${id}` }, id));
  const bar = h(
    'header',
    'top',
    h(
      'div',
      {},
      h('a', { class: 'brand', href: '#' }, h('i'), 'framegate'),
      h('nav', { 'aria-label': 'Sections' }, links),
      h('div', { class: 'search', role: 'search' }, input, h('kbd', { 'aria-hidden': 'true' }, '/')),
      themeButton(),
    ),
  );
  return { bar, input };
}
