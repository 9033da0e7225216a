import { redrawCharts } from './charts.js';
import { h } from './dom.js';

function themeButton(): HTMLElement {
  const button = h('button', { type: 'button', class: 'theme', 'aria-label': 'Dark theme', title: 'Dark theme' });
  const apply = (isDark: boolean) => {
    document.documentElement.dataset.theme = isDark ? 'dark' : 'light';
    button.ariaPressed = String(isDark);
    redrawCharts();
  };
  const system = matchMedia('(prefers-color-scheme: dark)');
  system.addEventListener('change', () => apply(system.matches));
  button.addEventListener('click', () => apply(button.ariaPressed !== 'true'));
  apply(system.matches);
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
    if (event.key !== '/' || event.target === input) return;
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
