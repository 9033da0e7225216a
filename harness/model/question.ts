/** The probe's questions to Node are requests under this path of the page's origin. They never leave the browser. */
export const QUESTION_PATH = '/@framegate/question/';
