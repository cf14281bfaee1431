import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../core/errors.ts';
import type { PlacedJoint } from './joint-tree.ts';
import { type MatchOptions, matchHumanoid as matchSkeleton } from './match-humanoid.ts';
import { ROLES } from './roles.ts';

/**
 * Each chain is `name>role`, joint after joint, with `%` for the side. A joint with no role is a helper, half way along.
 * Legs hang from the hips and arms from the last of the back, unless `legsFrom` or `armsFrom` names another.
 */
interface Outline {
  sides: [string, string];
  back: string;
  head: string;
  leg: string;
  arm: string;
  legsFrom?: string;
  armsFrom?: string;
}

// biome-ignore format: a table
const PLACES: Record<string, number[]> = {
  hips: [0, 95, 0], spine: [0, 105, 0], chest: [0, 118, 0], upperChest: [0, 130, 0], neck: [0, 148, 0], head: [0, 158, 0],
  UpperLeg: [9, 90, 0], LowerLeg: [9, 50, 1], Foot: [9, 8, 0], Toes: [9, 2, 13],
  Shoulder: [3, 142, 0], UpperArm: [18, 141, 0], LowerArm: [46, 141, 0], Hand: [72, 141, 0],
};

const MIXAMO: Outline = {
  sides: ['mixamorig:Left', 'mixamorig:Right'],
  back: 'Hips>hips,Spine>spine,Spine1>chest,Spine2>upperChest',
  head: 'Neck>neck,Head>head,HeadTop_End',
  leg: '%UpLeg>UpperLeg,%Leg>LowerLeg,%Foot>Foot,%ToeBase>Toes,%Toe_End',
  arm: '%Shoulder>Shoulder,%Arm>UpperArm,%ForeArm>LowerArm,%Hand>Hand,%HandIndex1',
};

const RIGS: Record<string, Outline> = {
  Mixamo: MIXAMO,
  CMU: {
    ...MIXAMO,
    sides: ['Left', 'Right'],
    back: 'Hips>hips,LowerBack>spine,Spine>chest,Spine1>upperChest',
    head: 'Neck>neck,Neck1,Head>head',
    leg: '%HipJoint,%UpLeg>UpperLeg,%Leg>LowerLeg,%Foot>Foot,%ToeBase>Toes',
  },
  'CMU, as recorded': {
    sides: ['l', 'r'],
    back: 'root>hips,lowerback>spine,upperback>chest,thorax>upperChest',
    head: 'lowerneck>neck,upperneck,head>head',
    leg: '%hipjoint,%femur>UpperLeg,%tibia>LowerLeg,%foot>Foot,%toes>Toes',
    arm: '%clavicle>Shoulder,%humerus>UpperArm,%radius>LowerArm,%wrist>Hand,%hand',
  },
  Daz: {
    sides: ['l', 'r'],
    back: 'hip>hips,abdomenLower>spine,abdomenUpper,chestLower>chest,chestUpper>upperChest',
    head: 'neckLower>neck,neckUpper,head>head',
    leg: '%ThighBend>UpperLeg,%ThighTwist,%Shin>LowerLeg,%Foot>Foot,%Metatarsals,%Toe>Toes',
    arm: '%Collar>Shoulder,%ShldrBend>UpperArm,%ShldrTwist,%ForearmBend>LowerArm,%ForearmTwist,%Hand>Hand',
  },
  Rigify: {
    sides: ['L', 'R'],
    back: 'root,DEF-spine>hips,DEF-spine.001>spine,DEF-spine.002>chest,DEF-spine.003>upperChest',
    head: 'DEF-spine.004>neck,DEF-spine.005,DEF-spine.006>head',
    leg: 'DEF-thigh.%>UpperLeg,DEF-thigh.%.001,DEF-shin.%>LowerLeg,DEF-shin.%.001,DEF-foot.%>Foot,DEF-toe.%>Toes',
    arm: 'DEF-shoulder.%>Shoulder,DEF-upper_arm.%>UpperArm,DEF-upper_arm.%.001,DEF-forearm.%>LowerArm,DEF-hand.%>Hand',
  },
  VRM: {
    sides: ['J_Bip_L_', 'J_Bip_R_'],
    back: 'Root,J_Bip_C_Hips>hips,J_Bip_C_Spine>spine,J_Bip_C_Chest>chest,J_Bip_C_UpperChest>upperChest',
    head: 'J_Bip_C_Neck>neck,J_Bip_C_Head>head,J_Sec_Hair1',
    leg: '%UpperLeg>UpperLeg,%LowerLeg>LowerLeg,%Foot>Foot,%ToeBase>Toes',
    arm: '%Shoulder>Shoulder,%UpperArm>UpperArm,%LowerArm>LowerArm,%Hand>Hand',
  },
  Unreal: {
    sides: ['l', 'r'],
    back: 'root,pelvis>hips,spine_01>spine,spine_02,spine_03>chest,spine_04,spine_05>upperChest',
    head: 'neck_01>neck,neck_02,head>head',
    leg: 'thigh_%>UpperLeg,calf_%>LowerLeg,foot_%>Foot,ball_%>Toes',
    arm: 'clavicle_%>Shoulder,upperarm_%>UpperArm,lowerarm_%>LowerArm,hand_%>Hand,ik_hand_%',
  },
  '3ds Max': {
    sides: ['Bip01 L', 'Bip01 R'],
    back: 'Bip01,Bip01 Pelvis>hips,Bip01 Spine>spine,Bip01 Spine1>chest',
    head: 'Bip01 Neck>neck,Bip01 Head>head,Bip01 HeadNub',
    leg: '% Thigh>UpperLeg,% Calf>LowerLeg,% Foot>Foot,% Toe0>Toes,% Toe0Nub',
    arm: '% Clavicle>Shoulder,% UpperArm>UpperArm,% Forearm>LowerArm,% Hand>Hand',
    legsFrom: 'Bip01 Spine',
    armsFrom: 'Bip01 Neck',
  },
  Xsens: {
    sides: ['Left', 'Right'],
    back: 'Hips>hips,Chest>spine,Chest2,Chest3>chest,Chest4>upperChest',
    head: 'Neck>neck,Head>head',
    leg: '%Hip>UpperLeg,%Knee>LowerLeg,%Ankle>Foot,%Toe>Toes',
    arm: '%Collar>Shoulder,%Shoulder>UpperArm,%Elbow>LowerArm,%Wrist>Hand',
  },
  Rokoko: {
    ...MIXAMO,
    sides: ['Left', 'Right'],
    back: 'Root,Hips>hips,Spine1>spine,Spine2,Spine3>chest,Spine4>upperChest',
    leg: '%Thigh>UpperLeg,%Shin>LowerLeg,%Foot>Foot,%Toe>Toes,%ToeTip',
  },
  MakeHuman: {
    sides: ['L', 'R'],
    back: 'root>hips,spine05>spine,spine04,spine03>chest,spine02,spine01>upperChest',
    head: 'neck01>neck,neck02,neck03,head>head',
    leg: 'pelvis.%,upperleg01.%>UpperLeg,upperleg02.%,lowerleg01.%>LowerLeg,lowerleg02.%,foot.%>Foot,toe1-1.%>Toes',
    arm: 'clavicle.%>Shoulder,shoulder01.%,upperarm01.%>UpperArm,upperarm02.%,lowerarm01.%>LowerArm,wrist.%>Hand',
  },
  SMPL: {
    sides: ['left_', 'right_'],
    back: 'pelvis>hips,spine1>spine,spine2>chest,spine3>upperChest',
    head: 'neck>neck,head>head',
    leg: '%hip>UpperLeg,%knee>LowerLeg,%ankle>Foot,%foot>Toes',
    arm: '%collar>Shoulder,%shoulder>UpperArm,%elbow>LowerArm,%wrist>Hand,%hand',
  },
};

function build(outline: Outline) {
  const joints: PlacedJoint[] = [];
  const roles: Record<string, number> = {};
  const chain = (text: string, parent: number, side = -1) => {
    const links = text.split(',').map((link) => link.replace('%', outline.sides[side]).split('>'));
    for (const [i, [name, role]] of links.entries()) {
      const from = joints[parent]?.position ?? [0, 0, 0];
      const next = PLACES[links.slice(i).find((link) => link[1])?.[1] ?? ''];
      const to = next?.map((x, k) => (k === 0 && side === 1 ? -x : x)) ?? [from[0] * 1.1, from[1], from[2] + 5];
      parent = joints.push({ name, parent, position: role ? to : to.map((x, k) => (x + from[k]) / 2) }) - 1;
      if (role) roles[(['left', 'right'][side] ?? '') + role] = parent;
    }
    return parent;
  };
  const named = (name?: string) => (name ? joints.findIndex((joint) => joint.name === name) : undefined);
  const chest = chain(outline.back, -1);
  chain(outline.head, chest);
  for (const side of [1, 0]) {
    chain(outline.leg, named(outline.legsFrom) ?? roles.hips, side);
    chain(outline.arm, named(outline.armsFrom) ?? chest, side);
  }
  return { joints, roles };
}

const matchHumanoid = (joints: PlacedJoint[], place: string, options?: MatchOptions) => {
  const rest = joints.map(({ position }) => ({ position: Array.from(position), rotation: [0, 0, 0, 1] }));
  return matchSkeleton({ joints, rest }, place, options).humanoid;
};

const renamed = (joints: PlacedJoint[], change: (name: string, i: number) => string) =>
  joints.map((joint, i) => ({ ...joint, name: change(joint.name, i) }));

test.for(Object.keys(RIGS))('%s is matched, also as three.js spells its names', (name) => {
  const { joints, roles } = build(RIGS[name]);
  expect(matchHumanoid(joints, name)).toEqual(roles);
  const spelt = renamed(joints, (own) => own.replace(/\s/g, '_').replace(/[.:]/g, ''));
  expect(matchHumanoid(spelt, name)).toEqual(roles);
});

test('a rig with no telling names is matched by its shape, whichever way it lies, and its toes tell left from right', () => {
  const { joints, roles } = build({ ...MIXAMO, head: 'Neck>neck,Head>head' });
  const lying = renamed(joints, (_, i) => `bone${i}`).map(({ position: p, ...joint }) => ({
    ...joint,
    position: [p[1], p[2], p[0]],
  }));
  expect(matchHumanoid(lying, 'rig')).toEqual(roles);
});

test('a map settles the sides of a nameless rig that has no toes', () => {
  const { joints, roles } = build({ ...MIXAMO, head: 'Head>head', leg: 'a>UpperLeg,b>LowerLeg,c>Foot' });
  const nameless = renamed(joints, (_, i) => `bone${i}`);
  expect(() => matchHumanoid(nameless, 'rig')).toThrow(/no joint for .*leftUpperLeg.* in a map/);
  expect(matchHumanoid(nameless, 'rig', { map: { leftFoot: `bone${roles.leftFoot}` } })).toEqual(roles);
  expect(() => matchHumanoid(nameless, 'rig', { map: { hips: 'Hips' } })).toThrow(
    'no joint "Hips", which the map gives',
  );
});

test('what is no humanoid is told which joints it lacks', () => {
  const { joints } = build({ ...MIXAMO, arm: '%Shoulder>Shoulder,%Arm>UpperArm,%ForeArm>LowerArm' });
  expect(() => matchHumanoid(joints, 'rig')).toThrow('rig: it has no joint for leftHand, rightHand.');
  const snake = Array.from({ length: 20 }, (_, i) => ({ name: `tail${i}`, parent: i - 1, position: [0, 0, i] }));
  expect(() => matchHumanoid(snake, 'snake')).toThrow('no joint for hips, spine, leftUpperLeg');
});

test('any tree is matched to joints of its own, or refused as bad input', () => {
  const names = Object.values(RIGS).flatMap((outline) => build(outline).joints.map(({ name }) => name));
  const joint = fc.tuple(fc.oneof(fc.constantFrom(...names), fc.string()), fc.nat(4), fc.nat(3), fc.nat(3));
  const property = fc.property(fc.array(joint, { maxLength: 60, size: 'max' }), (rows) => {
    const joints = rows.map(([name, up, x, y], i) => ({ name, parent: Math.max(i - 1 - up, -1), position: [x, y, 0] }));
    try {
      const humanoid = matchHumanoid(joints, 'rig', { needs: [] });
      return ROLES.every((role) => !(role in humanoid) || joints[humanoid[role] as number] !== undefined);
    } catch (error) {
      return error instanceof InputError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
