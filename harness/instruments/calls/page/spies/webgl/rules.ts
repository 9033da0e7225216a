import { COMPLETION_STATUS_KHR } from '../../../../../page/settling/completion.js';
import { SLOT } from '../counters.js';
import { each, type Rules } from '../spy.js';
import { BINDING_RULES } from './bindings.js';
import { BUFFER_RULES } from './buffers.js';
import type { Context } from './context.js';
import { DRAW_RULES } from './draws.js';
import { OBJECT_RULES } from './objects.js';
import { STATE_RULES } from './state.js';
import { TEXTURE_RULES } from './textures.js';

function countStall(gl: Context, canWait: boolean): void {
  if (canWait) gl.counters.add(SLOT.stalls, 1);
}

const STALL_RULES: Rules<Context> = {
  ...each('getBufferSubData getError getParameter finish checkFramebufferStatus getShaderInfoLog getProgramInfoLog', {
    counts: 'stalls',
  }),
  ...each<Context>('getShaderParameter getProgramParameter', {
    effect: (gl, _object: object, name: number) => countStall(gl, name !== COMPLETION_STATUS_KHR),
  }),
  // Given an offset in place of a view, it writes to the pixel-pack buffer and returns at once.
  readPixels: { effect: (gl, ...args: unknown[]) => countStall(gl, ArrayBuffer.isView(args[6])) },
  clientWaitSync: { effect: (gl, _sync: object, _flags: number, timeout: number) => countStall(gl, timeout > 0) },
};

const UNIFORMS = `
  uniform1f uniform2f uniform3f uniform4f uniform1fv uniform2fv uniform3fv uniform4fv
  uniform1i uniform2i uniform3i uniform4i uniform1iv uniform2iv uniform3iv uniform4iv
  uniform1ui uniform2ui uniform3ui uniform4ui uniform1uiv uniform2uiv uniform3uiv uniform4uiv
  uniformMatrix2fv uniformMatrix3fv uniformMatrix4fv uniformMatrix2x3fv uniformMatrix2x4fv
  uniformMatrix3x2fv uniformMatrix3x4fv uniformMatrix4x2fv uniformMatrix4x3fv uniformBlockBinding`;

const CALLS_ONLY = `
  attachShader detachShader bindAttribLocation validateProgram transformFeedbackVaryings

  enableVertexAttribArray disableVertexAttribArray vertexAttribPointer vertexAttribIPointer
  vertexAttribDivisor vertexAttribDivisorANGLE
  vertexAttrib1f vertexAttrib2f vertexAttrib3f vertexAttrib4f vertexAttrib1fv vertexAttrib2fv vertexAttrib3fv
  vertexAttrib4fv vertexAttribI4i vertexAttribI4iv vertexAttribI4ui vertexAttribI4uiv

  clearColor clearDepth clearStencil hint lineWidth pixelStorei sampleCoverage clipControlEXT polygonModeWEBGL
  provokingVertexWEBGL bindSampler samplerParameterf samplerParameteri

  framebufferRenderbuffer framebufferTexture2D framebufferTextureLayer framebufferTextureMultiviewOVR
  drawBuffers drawBuffersWEBGL readBuffer invalidateFramebuffer invalidateSubFramebuffer drawingBufferStorage
  blitFramebuffer copyBufferSubData copyTexSubImage2D copyTexSubImage3D

  beginQuery beginQueryEXT endQuery endQueryEXT queryCounterEXT flush waitSync restoreContext makeXRCompatible
  beginTransformFeedback endTransformFeedback pauseTransformFeedback resumeTransformFeedback

  getActiveAttrib getActiveUniform getActiveUniformBlockName getActiveUniformBlockParameter getActiveUniforms
  getAttachedShaders getAttribLocation getBufferParameter getContextAttributes getFragDataLocation
  getFramebufferAttachmentParameter getIndexedParameter getInternalformatParameter getQuery getQueryEXT
  getQueryObjectEXT getQueryParameter getRenderbufferParameter getSamplerParameter getShaderPrecisionFormat
  getShaderSource getSupportedExtensions getSupportedProfiles getSyncParameter getTexParameter
  getTransformFeedbackVarying getTranslatedShaderSource getUniform getUniformBlockIndex getUniformIndices
  getUniformLocation getVertexAttrib getVertexAttribOffset

  isBuffer isContextLost isEnabled isFramebuffer isProgram isQuery isQueryEXT isRenderbuffer isSampler isShader
  isSync isTexture isTransformFeedback isVertexArray isVertexArrayOES`;

/** The class of every method of both kinds of context and of their extensions, whose names never clash. */
export const WEBGL_RULES: Rules<Context> = {
  ...each(CALLS_ONLY),
  ...each(UNIFORMS, { counts: 'uniformCalls' }),
  ...STALL_RULES,
  ...STATE_RULES,
  ...BINDING_RULES,
  ...DRAW_RULES,
  ...OBJECT_RULES,
  ...BUFFER_RULES,
  ...TEXTURE_RULES,
};
