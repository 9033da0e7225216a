import { FileLoader, LoaderUtils, type Mesh } from 'three';
import { type GLTF, GLTFLoader, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import type { TemplateLibrary } from '../library.js';
import type { Handle, Template } from '../template.js';
import { errorIn, itemAt, refuse } from '../template-error.js';
import { readAnimations } from './animations.js';
import { checkBuffers, checkContainer, checkDocument, checkTextures } from './damage.js';
import type { GltfDocument } from './document.js';
import { tagNodes } from './node-tags.js';
import { describeScene, type LoadedFile } from './scene.js';
import { checkExtensions, checkFeatures } from './support.js';

export interface GltfOptions {
  /** Your own loader, for its decoders, plug-ins, path, headers and loading manager. */
  loader?: GLTFLoader;
  /** The folder that the file's relative URIs start from. Default: the folder of the URL. */
  resourcePath?: string;
  /** Unsupported extensions to load without, where the file does not require them. */
  ignoreExtensions?: readonly string[];
}

export interface GltfModel {
  /** The file's default scene. */
  template: Template;
  /** One for each scene of the file. They share geometries and materials. */
  templates: Template[];
  /** What the file added to the library. Pass it to `release` to unload the model. */
  handles: Handle[];
}

/** Loads a `.gltf` or `.glb`, from a URL or its bytes. When it rejects, the library is as it was. */
export async function loadGltf(
  library: TemplateLibrary,
  source: string | URL | ArrayBuffer | Uint8Array,
  { loader = new GLTFLoader(), resourcePath, ignoreExtensions = [] }: GltfOptions = {},
): Promise<GltfModel> {
  const isUrl = typeof source === 'string' || source instanceof URL;
  const url = isUrl ? LoaderUtils.resolveURL(String(source), loader.path) : '';
  try {
    const bytes = isUrl ? await download(url, loader) : new Uint8Array(source).slice().buffer;
    checkContainer(bytes);
    const folder = resourcePath ?? (loader.resourcePath || LoaderUtils.extractUrlBase(url));
    const gltf = await parse(loader, bytes, folder, ignoreExtensions);
    const document: GltfDocument = gltf.parser.json;
    await checkTextures(gltf.parser);
    return addModel(library, gltf, { document, animations: await readAnimations(gltf.parser, document) });
  } catch (cause) {
    throw errorIn(url && !url.startsWith('data:') ? url : 'glTF', cause);
  }
}

async function download(url: string, { manager, requestHeader, withCredentials }: GLTFLoader): Promise<ArrayBuffer> {
  const files = new FileLoader(manager).setRequestHeader(requestHeader).setWithCredentials(withCredentials);
  const bytes = await files.setResponseType('arraybuffer').loadAsync(url);
  return bytes instanceof ArrayBuffer ? bytes : refuse('the file', "is in three's Cache as text; remove it from there");
}

function parse(loader: GLTFLoader, bytes: ArrayBuffer, folder: string, ignored: readonly string[]): Promise<GLTF> {
  const checks = (parser: GLTFParser) => {
    const document: GltfDocument = parser.json;
    checkFeatures(document, loader);
    checkDocument(document);
    tagNodes(document);
    return {
      name: 'framegate_templates',
      async beforeRoot() {
        checkExtensions(parser, document, ignored);
        await checkBuffers(parser, document);
      },
    };
  };
  // The loader makes its plug-ins before `parseAsync` returns, so its other loads never meet this one.
  const parsed = loader.register(checks).parseAsync(bytes, folder);
  loader.unregister(checks);
  return parsed.catch((error) => {
    throw error instanceof SyntaxError ? errorIn('the file is neither GLB nor valid JSON', error) : error;
  });
}

function addModel(library: TemplateLibrary, gltf: GLTF, file: Omit<LoadedFile, 'share'>): GltfModel {
  const handles = new Set<Handle>();
  const keep = <Kept extends Handle>(handle: Kept) => {
    handles.add(handle);
    return handle;
  };
  function share({ geometry, material }: Mesh, path: string) {
    if (Array.isArray(material)) refuse(path, 'several materials on one primitive are not supported');
    try {
      return { geometry: keep(library.addGeometry(geometry)), material: keep(library.addMaterial(material)) };
    } catch (cause) {
      throw errorIn(path, cause);
    }
  }
  try {
    const templates = gltf.scenes.map((scene) => library.define(describeScene(scene, { ...file, share })));
    return {
      template: itemAt(templates, file.document.scene ?? 0, 'scenes', 'scene'),
      templates,
      handles: [...handles],
    };
  } catch (error) {
    library.release([...handles]);
    throw error;
  }
}
