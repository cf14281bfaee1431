/**
 * Sixteen hex digits that any one changed byte is sure to change: two lanes of multiply and shift, each step of which
 * can be undone. Web Crypto would do, but it is asynchronous, and missing from pages served over plain HTTP.
 */
export function hashBytes(parts: readonly Uint8Array[]): string {
  let [a, b] = [1, 2];
  for (const bytes of parts) {
    for (let i = 0; i < bytes.length; i++) {
      a = Math.imul(a ^ (a >>> 15) ^ bytes[i], 0x85ebca6b) + 1;
      b = Math.imul(b ^ (b >>> 13) ^ bytes[i], 0xc2b2ae35) + 1;
    }
  }
  return [a, b].map((lane) => (lane >>> 0).toString(16).padStart(8, '0')).join('');
}
