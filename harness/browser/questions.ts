import { QUESTION_PATH } from '../model/question.js';
import type { Tab } from './tab.js';

/** Answers `askNode` on one topic, for the page, its frames and its workers. Call it before the page loads. */
export async function answerQuestions(
  tab: Tab,
  topic: string,
  answer: (question: unknown) => Promise<string>,
): Promise<void> {
  // A session has one set of patterns, and the tab's own belongs to the network.
  const client = await tab.page.createCDPSession();
  client.on('Fetch.requestPaused', async ({ requestId, request: { postDataEntries = [] } }) => {
    const question = Buffer.concat(postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));
    try {
      const body = Buffer.from(await answer(JSON.parse(question.toString()))).toString('base64');
      const responseHeaders = [{ name: 'content-type', value: 'application/json' }];
      await client.send('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body });
    } catch {
      // The page may have gone. If not, it must not wait for ever.
      await client.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(() => {});
    }
  });
  await client.send('Fetch.enable', { patterns: [{ urlPattern: `*${QUESTION_PATH}${topic}` }] });
}
