/** Packages outside node_modules: on a CDN, as in https://example.com/three@0.170.0/, or copied into the project. */
const OTHER_PACKAGE = /^https?:\/\/.*[\w-]@[\^~]?\d|(^|\/)(vendor|third[_-]party)\//;

/** Whether a file is a package's code, and not the user's own. */
export const isPackagePath = (path: string) => `/${path}`.includes('/node_modules/') || OTHER_PACKAGE.test(path);
