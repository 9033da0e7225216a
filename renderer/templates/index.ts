export { type GltfModel, type GltfOptions, loadGltf } from './gltf/load.js';
export type { PlayOptions, TemplateInstance } from './instance.js';
export { type LibraryOptions, TemplateLibrary } from './library.js';
export type { GeometryHandle, Handle, MaterialHandle, Template, TemplateData } from './template.js';
export { TemplateError } from './template-error.js';
