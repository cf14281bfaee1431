import type { MjData } from '@mujoco/mujoco';
import { vec3d } from 'wgpu-matrix';
import type { Contact } from '../../../components/contacts.ts';
import { createContact } from '../level/contact-finder.ts';

/** Reads the contacts that MuJoCo found by itself, which are those with the default floor. */
export class FloorContacts {
  private readonly pool: Contact[] = [];

  /** @param order The bone of each of MuJoCo's geoms after the floor's. */
  constructor(private readonly order: readonly number[]) {}

  /** Call it after `mj_step2`. It adds the first `count` to `out`. */
  read(data: MjData, count: number, floor: number, out: Contact[]): void {
    if (count === 0) return;
    const { contact: records, efc_force: forces } = data;
    for (let i = 0; i < count; i++) {
      const record = records.get(i);
      if (!record) continue;
      const { frame, efc_address: row } = record;
      this.pool[i] ??= createContact();
      const contact = this.pool[i];
      const { point, normal, force } = contact;
      contact.bone = this.order[record.geom2 - 1];
      contact.collider = floor;
      contact.gap = record.dist;
      vec3d.addScaled(record.pos, vec3d.copy(frame, normal), contact.gap / 2, point);
      // The four edges of a pyramid whose friction is 1.
      for (let k = 0; k < 3; k++) {
        const [a, b, c, d] = [forces[row], forces[row + 1], forces[row + 2], forces[row + 3]];
        force[k] = row < 0 ? 0 : (a + b + c + d) * frame[k] + (a - b) * frame[3 + k] + (c - d) * frame[6 + k];
      }
      out.push(contact);
      record.delete();
    }
    records.delete();
  }
}
