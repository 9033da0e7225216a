export default {
  frames: { warmup: 8, measure: 8 },
  viewport: { width: 96, height: 96 },
  targets: [{ target: 'page.js', name: 'game', ready: 'document.body.dataset.ready' }],
};
