import { QUESTION_PATH } from '../../model/question.js';

// Taken before the probe hooks them, so that the request is not taken for the page's.
const Request = XMLHttpRequest;
const { open, send } = Request.prototype;
const { parse, stringify } = JSON;
const { origin } = globalThis;

/** Blocks until Node's `answerQuestions` replies. No task runs meanwhile, so the page can be in the middle of a draw. */
export function askNode(topic: string, question: unknown): unknown {
  const request = new Request();
  open.call(request, 'POST', `${origin}${QUESTION_PATH}${topic}`, false);
  send.call(request, stringify(question));
  return parse(request.responseText);
}
