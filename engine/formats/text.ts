import { InputError } from '../core/errors.ts';

export function decodeText(bytes: Uint8Array, file: string): string {
  const text = new TextDecoder().decode(bytes);
  if (text.slice(0, 8).includes('\0'))
    throw new InputError(file, 'it is not UTF-8 text', 'Save it as UTF-8, not as UTF-16 or "Unicode".');
  return text;
}
