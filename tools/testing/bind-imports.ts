import type { Plugin } from 'vite';

/**
 * Vitest turns each use of an imported name into a getter's call, which slows numeric loops severalfold. This binds
 * the names once instead, on the same lines. That is sound as there is no import circle, and no export is reassigned.
 */
export const bindImports: Plugin = {
  name: 'bind-imports',
  enforce: 'post',
  transform(code, id) {
    if (!/(?<!\.test)\.ts$/.test(id)) return undefined;
    const bound = code
      .replaceAll(/^import (\{[^}]*\}) from ("[^"]+");$/gm, (_, names: string, from) => {
        return `const ${names.replaceAll(' as ', ': ')} = await import(${from});`;
      })
      .replaceAll(/^import \* as (\w+) from ("\.[^"]+");$/gm, 'const $1 = { ...(await import($2)) };');
    return { code: bound, map: null };
  },
};
