export const SOURCES_FILE: string;
export function hashSources(): string;
