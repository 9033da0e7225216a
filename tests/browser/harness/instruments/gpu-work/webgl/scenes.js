import { cover, framebuffer, gl, measure, meter, open, SIDE, texture, use } from './bench.js';

export { start } from './bench.js';

const ONE = { main: 'v = sin(x);' };
const LOOP = {
  top: 'uniform int turns;',
  main: 'for (int i = 0; i < 9999; i++) { if (i >= turns) break; v = sin(v); }',
};
const layers = (...depths) => {
  gl.enable(gl.DEPTH_TEST);
  for (const depth of depths) cover(depth);
};
const plainly = (fragment, vertex) => () => {
  use(fragment, vertex);
  cover();
};
const instanced = (count) => {
  const angle = gl.getExtension('ANGLE_instanced_arrays');
  if (angle) angle.drawArraysInstancedANGLE(gl.TRIANGLES, 0, 3, count);
  else gl.drawArraysInstanced(gl.TRIANGLES, 0, 3, count);
};

const SCENES = {
  layers() {
    use(ONE);
    for (let i = 0; i < 3; i++) cover();
  },
  'front to back'() {
    use(ONE);
    layers(0.1, 0.2, 0.3);
  },
  'back to front, and again after a clear'() {
    use(ONE);
    layers(0.3, 0.2, 0.1);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    layers(0.5, 0.6);
  },
  'a draw that hides itself'() {
    use(ONE);
    layers();
    instanced(5);
  },
  'a target without depth'() {
    framebuffer([gl.COLOR_ATTACHMENT0, gl.RGBA4]);
    use(ONE);
    layers(0.1, 0.2);
  },
  'scissor and viewport'() {
    use(ONE);
    gl.viewport(2, 2, 8, 8);
    cover();
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(0, 0, 4, 6);
    cover();
  },
  stencil() {
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(0, 0, 2, 2);
    gl.clearStencil(3);
    gl.clear(gl.STENCIL_BUFFER_BIT);
    gl.disable(gl.SCISSOR_TEST);
    gl.enable(gl.STENCIL_TEST);
    gl.stencilFunc(gl.EQUAL, 3, 255);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.INCR);
    use(ONE);
    layers(0.2, 0.1);
  },
  'a loop that each pixel leaves at its own time': plainly({
    main: 'for (float i = 0.; i < 99.; i++) { v = sin(v); if (i + 1. > x) return; }',
  }),
  'branches, by vector width': plainly({
    top: 'struct S { vec2 a[2]; }; vec3 f(vec3 p) { return sin(p); } float f(float p) { return p; }',
    main: 'S s; if (x < 4.) f(vec3(x)); else if (x < 8.) sin(s.a[1].yx * mat2(x)); v = x > 12. ? sin(f(x)) : 0.; x < 1. && sin(x) > 0.; sin(1.);',
  }),
  'the preprocessor': plainly({
    head: '#define TWICE(a) sin(sin(a)) /* a comment */\r\n#define N \\\n 2\n#line 7\n#pragma optimize(on)\n#',
    main: '\n#if defined(GL_ES) && N > 1\nv = TWICE(x);\n#else\nv = sin(x);\n#endif\n#ifdef GL_EXT_frag_depth\nsin(x);\n#endif',
  }),
  discard() {
    use({ top: 'void cut(float x) { if (x < 4.) discard; }', main: 'sin(x); cut(x); sin(x);' });
    layers(0.1);
    use(ONE);
    layers(0.2);
  },
  'uniforms, in arrays and structs'() {
    const at = use({
      top: 'struct L { int n; }; uniform L lights[2]; uniform vec2 list[3]; uniform mat2 m; uniform bool on;',
      main: 'for (int i = 0; i < 999; i++) if (on && i < lights[1].n + int(list[0].x + list[2].y + m[1][0])) sin(x);',
    });
    gl.uniform1i(at('lights[1].n'), 1);
    gl.uniform2fv(at('list'), [2, 0, 0, 0, 0, 99]);
    gl.uniform2f(at('list[2]'), 0, 4);
    gl.uniformMatrix2fv(at('m'), false, new Float32Array([0, 0, 8, 0]));
    gl.uniform1i(at('on'), true);
    cover();
    gl.uniform1i(at('lights[1].n'), 2);
    cover();
  },
  'a loop that reads an earlier pass'() {
    const drawn = texture();
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, SIDE, SIDE, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    framebuffer();
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, drawn, 0);
    plainly({})();
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    const head = '#if __VERSION__ == 100\n#define texture texture2D\n#endif';
    plainly({ head, top: 'uniform sampler2D t;', main: 'if (texture(t, vec2(.5)).r > .5) sin(vec4(x));' })();
  },
  'instances, of a vertex shader without branches'() {
    use({}, { top: 'float f(float v) { return sin(v); }', main: 'f(f(v));' });
    instanced(7);
  },
  'a vertex loop, indexed'() {
    use({}, { main: 'for (int i = 0; i < 10; i++) { if (corner.x < 0. && i == 5) break; sin(v); }' });
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array([0, 1, 2, 0, 0, 0]), gl.STATIC_DRAW);
    gl.drawElements(gl.TRIANGLES, 6, gl.UNSIGNED_SHORT, 0);
  },
  'multi-draw'() {
    const multi = gl.getExtension('WEBGL_multi_draw');
    use(ONE, { head: '#extension GL_ANGLE_multi_draw : require', main: 'if (gl_DrawID == 1) sin(v);' });
    multi.multiDrawArraysInstancedWEBGL(gl.TRIANGLES, [0, 0], 0, [9, 3, 3], 1, [1, 2], 0, 2);
  },
  'points and lines'() {
    use(ONE, { main: 'gl_Position.xy = vec2(0);' });
    gl.drawArrays(gl.POINTS, 0, 2);
    use(ONE, { main: 'gl_Position.y = .07;' });
    gl.drawArrays(gl.LINES, 0, 2);
  },
  'the faces of a cube, which share a depth buffer'() {
    const cube = texture(gl.TEXTURE_CUBE_MAP);
    const faces = [0, 1, 2, 3, 4, 5].map((face) => gl.TEXTURE_CUBE_MAP_POSITIVE_X + face);
    for (const face of faces) gl.texImage2D(face, 0, gl.RGBA, SIDE, SIDE, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    framebuffer([gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT16]);
    use(ONE);
    for (const face of faces) {
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, face, cube, 0);
      gl.clear(gl.DEPTH_BUFFER_BIT);
      layers(0.1, 0.2);
    }
  },
  'several outputs'() {
    const extension = gl.getExtension('WEBGL_draw_buffers');
    const points = [gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT0 + 1];
    framebuffer([points[0], extension ? gl.RGBA4 : gl.RGBA8UI], [points[1], gl.RGBA4]);
    if (extension) extension.drawBuffersWEBGL(points);
    else gl.drawBuffers(points);
    const es1 = {
      head: '#extension GL_EXT_draw_buffers : require',
      outputs: '',
      main: 'gl_FragData[0] = gl_FragData[1] = sin(vec4(x));',
    };
    const outputs = 'layout(location = 0) out highp uvec4 a; layout(location = 1) out vec4 b;';
    plainly(extension ? es1 : { outputs, main: 'a = uvec4(1); b = sin(vec4(x));' })();
  },
  'a program that is deleted while in use'() {
    use(ONE);
    cover();
    gl.deleteProgram(gl.getParameter(gl.CURRENT_PROGRAM));
    cover();
  },
  'more work than a float can sum'() {
    gl.uniform1i(
      use({ ...LOOP, main: `${LOOP.main} sin(x);`.replace('sin(v)', `v${' + sin(vec4(v)).x'.repeat(8)}`) })('turns'),
      4099,
    );
    cover();
  },

  'while, do and switch': plainly({
    main: 'int i = 0; while (i++ < 3) sin(x); do { sin(x); } while (sin(x) > 2.); switch (int(x)) { case 0: sin(x); case 1: sin(x); break; default: break; }',
  }),
  gl_FragDepth() {
    use({ main: 'gl_FragDepth = x < 4. ? 0. : .9;' });
    layers(0);
    use(ONE);
    layers(0);
  },
  'a depth-only pass into two layers of a mip level'() {
    const shadows = texture(gl.TEXTURE_2D_ARRAY);
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 2, gl.DEPTH_COMPONENT24, SIDE, SIDE, 2);
    framebuffer();
    use({ outputs: '' });
    for (const layer of [0, 1, 0]) {
      gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, shadows, 1, layer);
      layers(0.1);
    }
  },
  'multisampling, whose depth is resolved and drawn against'() {
    const parts = (samples) => [
      [gl.COLOR_ATTACHMENT0, gl.RGBA8, samples],
      [gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH24_STENCIL8, samples],
    ];
    const [resolved, sampled] = [framebuffer(...parts(0)), framebuffer(...parts(4))];
    use(ONE);
    layers(0.1);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, resolved);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, sampled);
    gl.blitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, gl.DEPTH_BUFFER_BIT, gl.NEAREST);
    layers(0.2);
  },
  'a uniform block'() {
    use({ top: 'uniform Block { int turns; };', main: LOOP.main });
    gl.uniformBlockBinding(gl.getParameter(gl.CURRENT_PROGRAM), 0, 3);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 3, gl.createBuffer());
    gl.bufferData(gl.UNIFORM_BUFFER, new Int32Array([5, 0, 0, 0]), gl.STATIC_DRAW);
    cover();
  },
  'two views, each with its own depth'() {
    const multiview = gl.getExtension('OVR_multiview2');
    framebuffer();
    for (const [point, format] of [
      [gl.COLOR_ATTACHMENT0, gl.RGBA8],
      [gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24],
    ]) {
      const layered = texture(gl.TEXTURE_2D_ARRAY);
      gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, format, SIDE, SIDE, 2);
      multiview.framebufferTextureMultiviewOVR(gl.FRAMEBUFFER, point, layered, 0, 0, 2);
    }
    const head = '#extension GL_OVR_multiview2 : require';
    // The second draw is behind the first in one view, and in front of it in the other.
    const main = 'sin(v); gl_Position.z *= 1. - 2. * float(gl_ViewID_OVR);';
    use({ head, main: 'if (gl_ViewID_OVR == 1u) sin(x);' }, { head, top: 'layout(num_views = 2) in;', main });
    gl.clear(gl.DEPTH_BUFFER_BIT);
    layers(0.1, 0.2);
  },
  'transform feedback without the rasteriser'() {
    const vertex = { top: 'out float kept;', main: 'kept = float(gl_VertexID); if (gl_VertexID > 0) sin(v);' };
    use(ONE, vertex, (program) => gl.transformFeedbackVaryings(program, ['kept'], gl.SEPARATE_ATTRIBS));
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer());
    gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 24, gl.STATIC_READ);
    gl.enable(gl.RASTERIZER_DISCARD);
    gl.beginTransformFeedback(gl.TRIANGLES);
    cover();
    meter.read();
    cover();
    gl.endTransformFeedback();
    const kept = new Float32Array(6);
    gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, kept);
    return [...kept];
  },

  'a context that the page loses'() {
    plainly(ONE)();
    gl.getExtension('WEBGL_lose_context').loseContext();
  },
  'a fault in the meter'() {
    use(ONE);
    meter.heatLayer = () => {
      throw new Error('a fault');
    };
    cover();
    const pixel = new Uint8Array(4);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    return [...pixel];
  },
  'a target past the limit'() {
    const buffer = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA4, 8192, 4097);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, buffer);
    use(ONE);
    cover();
  },
  'shaders that cannot be metered'() {
    use({ head: '#define SHADER_NAME Water', main: 'sin(x); // too new' });
    layers(0.3);
    use({ head: '#define SHADER_NAME Fire', main: 'sin(x); // miscompiled' });
    layers(0.2);
    use(ONE);
    layers(0.25, 0.1);
  },
};

export function run(scene, version, attributes) {
  open(version, attributes);
  return measure(SCENES[scene]);
}

/** A frame that is metered, one that is estimated, and one with a bake among what is estimated. */
export function estimates() {
  open(2);
  use(ONE);
  const steady = gl.getParameter(gl.CURRENT_PROGRAM);
  const frame = (draws) => {
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.useProgram(steady);
    for (let i = 0; i < draws; i++) cover();
  };
  const bake = () => {
    framebuffer([gl.COLOR_ATTACHMENT0, gl.RGBA8]);
    gl.uniform1i(use(LOOP)('turns'), 100);
    cover();
    frame(2);
  };
  return [measure(() => frame(2)), measure(() => frame(3), 1), measure(bake, 2)].map(({ shaderOps }) => shaderOps);
}

export function keptDepth() {
  open(2);
  framebuffer([gl.COLOR_ATTACHMENT0, gl.RGBA8], [gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24]);
  use(ONE);
  return [measure(() => layers(0.1)), measure(() => layers(0.2, 0))].map(({ fragments }) => fragments);
}

/** On a target whose tiles are three pixels a side, and cut short at its edges. */
export function functions() {
  open(2, {}, 515);
  const top = 'float a(float x) { return sin(x); } vec3 b(float x) { return sin(vec3(x)); }';
  const { fragments, shaderOps } = measure(plainly({ head: '#define SHADER_NAME Sky', top, main: 'a(x); b(x);' }));
  meter.enter('over');
  const { charges, passes } = meter.details();
  return { fragments, shaderOps, passes, functions: charges.find(({ program }) => program === 'Sky').functions };
}

export function bytes() {
  open(2, { antialias: true });
  const other = new OffscreenCanvas(4, 4).getContext('2d');
  const steps = {
    storage: () => texture() && gl.texStorage2D(gl.TEXTURE_2D, 3, gl.RGBA8, 8, 8),
    mipmap: () => gl.generateMipmap(gl.TEXTURE_2D),
    copy: () => gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, 2, 3),
    image: () => texture() && gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, other.canvas),
    'first mipmap': () => gl.generateMipmap(gl.TEXTURE_2D),
    'second mipmap': () => gl.generateMipmap(gl.TEXTURE_2D),
    cube: () => texture(gl.TEXTURE_CUBE_MAP) && gl.texStorage2D(gl.TEXTURE_CUBE_MAP, 1, gl.RGBA16F, 2, 2),
    buffer: () => gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(10), gl.STATIC_DRAW, 2),
    'buffer copy': () => gl.copyBufferSubData(gl.ARRAY_BUFFER, gl.ARRAY_BUFFER, 0, 16, 12),
    readPixels: () => gl.readPixels(0, 0, 2, 2, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(16)),
    'two antialiased draws': () => [plainly({})(), cover()],
    toDataURL: () => gl.canvas.toDataURL(),
    drawImage: () => [other.drawImage(gl.canvas, 0, 0), other.drawImage(other.canvas, 0, 0)],
    resize: () => Object.assign(gl.canvas, { width: 32, height: SIDE }),
    renderbuffers: () =>
      gl.bindFramebuffer(
        gl.READ_FRAMEBUFFER,
        [0, 4].map((samples) => framebuffer([gl.COLOR_ATTACHMENT0, gl.RGBA8, samples]))[0],
      ),
    resolve() {
      const [read, draw] = [gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING), gl.getParameter(gl.READ_FRAMEBUFFER_BINDING)];
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, read);
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, draw);
      gl.blitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    },
  };
  return Object.entries(steps).map(([name, step]) => {
    const { copyBytes, bytesAllocated, problems } = measure(step);
    return [name, copyBytes, bytesAllocated, ...problems];
  });
}

/** All that a page can learn from a context whose state is far from the default. */
export async function seen(version) {
  open(version, { preserveDrawingBuffer: true });
  meter.beginFrame({ measured: 0 });
  const answers = [];
  use({ main: 'if (x < 3.) discard; colour = vec4(sin(x), .5, .2, .5);' }, { main: 'if (v > 0.) sin(v);' });
  gl.enable(gl.BLEND);
  gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ZERO);
  gl.blendEquationSeparate(gl.FUNC_ADD, gl.FUNC_SUBTRACT);
  gl.colorMask(true, false, true, true);
  const indexed = gl.getExtension('OES_draw_buffers_indexed');
  indexed?.blendFunciOES(1, gl.ZERO, gl.DST_COLOR);
  gl.clearColor(0.1, 0.2, 0.3, 1);
  gl.clearStencil(2);
  gl.stencilMask(15);
  for (const each of [gl.SCISSOR_TEST, gl.STENCIL_TEST, gl.CULL_FACE]) gl.enable(each);
  gl.scissor(1, 1, 12, 9);
  gl.viewport(1, 0, 14, 15);
  texture();
  gl.activeTexture(gl.TEXTURE3);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  const queries = [];
  for (const depths of [[0.2], [0.5, 0.6], [0.7, 0.1, 0.8]]) {
    const query = gl.createQuery?.();
    if (query) gl.beginQuery(gl.ANY_SAMPLES_PASSED, query);
    layers(...depths);
    meter.read();
    if (!query) continue;
    answers.push(gl.getQuery(gl.ANY_SAMPLES_PASSED, gl.CURRENT_QUERY) === query);
    gl.endQuery(gl.ANY_SAMPLES_PASSED);
    queries.push(query);
  }
  const pixels = new Uint8Array(SIDE * SIDE * 4);
  gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const program = gl.getParameter(gl.CURRENT_PROGRAM);
  const names =
    `BLEND BLEND_SRC_RGB BLEND_DST_RGB BLEND_DST_ALPHA BLEND_EQUATION_ALPHA COLOR_WRITEMASK COLOR_CLEAR_VALUE
    DEPTH_WRITEMASK STENCIL_WRITEMASK STENCIL_CLEAR_VALUE SCISSOR_TEST CULL_FACE SCISSOR_BOX VIEWPORT ACTIVE_TEXTURE
    TEXTURE_BINDING_2D FRAMEBUFFER_BINDING RENDERBUFFER_BINDING ARRAY_BUFFER_BINDING`.split(/\s+/);
  const state = names.map((name) => `${name} ${gl.getParameter(gl[name])}`);
  if (indexed) state.push(gl.getIndexedParameter(gl.BLEND_DST_RGB, 1));
  for (const query of queries) {
    while (!gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE)) await new Promise((resume) => setTimeout(resume));
    answers.push(Boolean(gl.getQueryParameter(query, gl.QUERY_RESULT)));
  }
  const sources = gl.getAttachedShaders(program).map((shader) => gl.getShaderSource(shader));
  const uniforms = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS);
  return { answers, pixels: [...pixels], state, sources, uniforms, error: gl.getError() };
}
