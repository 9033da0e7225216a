import { askNode } from '../../../../page/hooks/ask-node.js';
import type { ShaderReply, ShaderRequest } from '../../model/protocol.js';

/** Has Node instrument a shader, and waits for it. Node caches the result; keep it with the shader's program. */
export function instrumentShader<Metered>(request: ShaderRequest): ShaderReply<Metered> {
  try {
    return askNode('shader', request) as ShaderReply<Metered>;
  } catch {
    return {
      error: "the page may not send requests to its own origin (see its Content-Security-Policy's connect-src)",
    };
  }
}
