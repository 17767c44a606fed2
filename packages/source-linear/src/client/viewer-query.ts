/** The least that can be asked of Linear. */
export const VIEWER = "query Viewer { viewer { id } }";
