import {
  ANCHOR_GOAL,
  ANCHOR_INFO,
  ANCHOR_LAST_GOAL,
  ANCHOR_NORMALS,
  ANCHOR_REST,
  CONTACT_PERIOD,
  INPUT_AGE,
  LINK_REST_NORMAL,
  MUSCLE_END_ANCHOR,
  MUSCLE_FIRST_ANCHOR,
  MUSCLE_FIRST_CONTACT,
  MUSCLE_FIRST_PIN,
  MUSCLE_OBSTACLE_COUNT,
  MUSCLE_OBSTACLES,
  POSE_LAST,
  POSE_ROTATION,
  TURNS,
} from '../../layout';
import {
  activeContactsOf,
  anchorRecord,
  anchorState,
  float,
  hasJumped,
  header,
  inModel,
  input,
  inState,
  muscleRecord,
  posed,
  poseOf,
  quad,
  setFloat,
  setQuad,
  slot,
  unposed,
  word,
} from './buffers';
import { setObstacle } from './distance';
import { conjugate, rotate, withW, wOf } from './quads';
import { obstacleOf, searchContacts, setPlane } from './search-contacts';

/** Gives each of a muscle's anchors its goal for this tick. For a contact, that is a plane on the nearest bone. */
export function findContacts(muscle: u32): void {
  const record = muscleRecord(muscle);
  for (let o: u32 = 0; o < word(record, MUSCLE_OBSTACLE_COUNT); o++) {
    setObstacle(obstacleOf(o), word(inModel(record, MUSCLE_OBSTACLES), o));
  }
  const firstPin = word(record, MUSCLE_FIRST_PIN);
  const firstContact = word(record, MUSCLE_FIRST_CONTACT);
  const normals = inState(header(), ANCHOR_NORMALS);
  const turns = inState(header(), TURNS);
  for (let a = word(record, MUSCLE_FIRST_ANCHOR); a < firstContact; a++) {
    const info = slot(anchorRecord(a), ANCHOR_INFO);
    const turn = quad(turns, word(info, 1));
    setQuad(normals, a, withW(rotate(turn, quad(inModel(info, 2), LINK_REST_NORMAL)), 1));
    setGoal(anchorState(a), rotate(turn, quad(anchorRecord(a), ANCHOR_REST)));
  }
  for (let a = firstPin, end = word(record, MUSCLE_END_ANCHOR); a < end; a++) {
    const pose = poseOf(word(slot(anchorRecord(a), ANCHOR_INFO), 1), 0);
    setGoal(anchorState(a), posed(pose, quad(anchorRecord(a), ANCHOR_REST)));
  }

  // The list first holds those that are to search, and then those that act.
  const list = activeContactsOf(muscle);
  const due = listDue(list, firstContact, firstPin);
  for (let i: u32 = 0; i < due; i += 4) searchContacts(record, list + 4 * i, min<u32>(due - i, 4));
  let next = list;
  for (let a = firstContact; a < firstPin; a++) {
    store<u32>(next, a);
    next += 4 * <u32>(float(slot(normals, a), 3) !== 0);
  }
  store<u32>(next, firstPin);
}

// @inline
function setGoal(state: usize, goal: v128): void {
  setQuad(state, ANCHOR_LAST_GOAL, hasJumped() ? goal : quad(state, ANCHOR_GOAL));
  setQuad(state, ANCHOR_GOAL, goal);
}

/** Lists the contacts that search this tick, and returns their count. The others sleep, or are carried. */
function listDue(list: usize, first: u32, end: u32): u32 {
  const normals = inState(header(), ANCHOR_NORMALS);
  const jumped = <u32>hasJumped();
  const period = word(header(), CONTACT_PERIOD);
  let count: u32 = 0;
  for (let a = first, turn = (first + <u32>input(INPUT_AGE)) % period; a < end; a++) {
    const normal = slot(normals, a);
    const acts = <u32>(float(normal, 3) !== 0);
    const sleeps = <u32>(float(normal, 0) >= 1) & (acts ^ 1);
    const searches = jumped | (<u32>(turn === 0) & (sleeps ^ 1));
    setFloat(normal, 0, float(normal, 0) - <f32>sleeps);
    if (acts > searches) carryContact(a);
    store<u32>(list + 4 * count, a);
    count += searches;
    turn = turn + 1 === period ? 0 : turn + 1;
  }
  return count;
}

/** Between searches, a contact's plane rides on its bone. */
function carryContact(contact: u32): void {
  const normal = quad(inState(header(), ANCHOR_NORMALS), contact);
  const goal = quad(anchorState(contact), ANCHOR_GOAL);
  const last = poseOf(<u32>wOf(goal), POSE_LAST);
  const unturned = rotate(conjugate(quad(last, POSE_ROTATION)), normal);
  setPlane(contact, <u32>wOf(goal), unposed(last, goal), unturned, wOf(normal));
}
