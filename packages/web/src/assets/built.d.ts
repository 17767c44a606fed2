export const SCRIPT: string;
export const STYLE: string;
