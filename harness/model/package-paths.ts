/** Packages outside node_modules: on a CDN, as in https://example.com/three@0.170.0/, or copied into the project. */
const OTHER_PACKAGE = /^https?:\/\/.*[\w-]@[\^~]?\d|(^|\/)(vendor|third[_-]party)\//;
/** An engine's own build, copied anywhere. */
const ENGINE_BUILD =
  /(^|\/)(three\/(build|examples)\/|(three|pixi|phaser|babylon|playcanvas)\.(module|core|webgpu|esm|max|min)(\.min)?\.m?js$)/;
/** Babylon.js ships source maps that lead out of node_modules, to the folders of its own repository. */
const BABYLON = /(^|\/)dev\/(core|gui|loaders|materials|addons|serializers|postProcesses|proceduralTextures)\/src\//;

/** Whether a file is a package's code, and not the user's own. */
export const isPackagePath = (path: string) =>
  `/${path}`.includes('/node_modules/') || [OTHER_PACKAGE, ENGINE_BUILD, BABYLON].some((kind) => kind.test(path));
