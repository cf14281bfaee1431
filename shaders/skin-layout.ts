// The data layout of the skin's kernels. As in layout.ts, strides count quads (16 bytes) unless they are called words.
// A kernel is handed the addresses of its arrays. Each runs over vertices that do not depend on each other.

/** On a GPU: a workgroup's threads, and the most arguments that a kernel takes, in quads. */
export const THREADS = 64;
export const ARGUMENT_QUADS = 4;

// A bone's motion from the bind pose: an affine map by columns, then the same motion as a dual quaternion.
export const BONE_MAP = 0;
export const BONE_ROTATION = 4;
export const BONE_DUAL = 5;
export const BONE_STRIDE = 6;

// A lattice vertex that carries a probe.
/** In the bind pose. Its w is a word: the vertex's index in the tissue. */
export const CARRIER_PLACE = 0;
export const CARRIER_WEIGHTS = 1;
/** A word a bone. */
export const CARRIER_BONES = 2;
export const CARRIER_STRIDE = 3;

// A probe is a point of the flesh that holds a surface up.
/** Four carriers, a word each. */
export const PROBE_CORNERS = 0;
export const PROBE_SHARES = 1;
/** A word for the surface's vertex that lies over it in the bind pose, then the metres that the surface keeps from it. */
export const PROBE_HOME = 2;
export const PROBE_STRIDE = 3;
/** In place of a probe's index: it need not be looked at again. */
export const UNWATCHED = 0xffffffff;

// A vertex of the shell.
/** Metres that full effort raises it by, and that it adds to the flesh's height; then how much of a furrow and of a belly it is. */
export const SHELL_SHAPE = 0;
/** Four muscles and four fat pads, a byte each. Then two floats: its share of the trunk's fat, and of the flesh's height. */
export const SHELL_TAPS = 1;
export const SHELL_MUSCLE_SHARES = 2;
export const SHELL_PAD_SHARES = 3;
export const SHELL_STRIDE = 4;

/** Shell vertices that a mesh's vertex blends. */
export const TAPS = 6;

// A vertex of a mesh, in the standing bind pose.
/** In w, its size beside the shell's there. */
export const VERTEX_PLACE = 0;
/** Its move for a metre of the shell's height, and in w how much it is cloth. */
export const VERTEX_RISE = 1;
/** Its centre of rotation, and in w the most metres that it may rise, under armour. */
export const VERTEX_CENTRE = 2;
/** The host's, and those that it is to move by. */
export const VERTEX_WEIGHTS = 3;
export const VERTEX_TIGHT_WEIGHTS = 4;
/** Words: four bones, a byte each; two folds and their signed weights, a byte each; then `TAPS` pairs of 16 bits, a shell vertex and its share. */
export const VERTEX_TAPS = 5;
export const VERTEX_STRIDE = 7;

// What finishing a vertex takes.
/** The artist's normal less its triangles', and in w the cosine between those. */
export const OUTPUT_DETAIL = 0;
/** In the mesh's own space. The w of the position is a word: its index in the model. The normal's is how far it may be drawn smooth. */
export const OUTPUT_POSITION = 1;
export const OUTPUT_NORMAL = 2;
export const OUTPUT_STRIDE = 3;

// A vertex between posing and finishing.
/** The inverse of its blend of bone maps, by rows. */
export const POSED_UNSKINNING = 0;
/** Where linear skinning alone would put it. */
export const POSED_PLAIN = 3;
export const POSED_DETAIL = 4;
/** Height, cloth's height, effort and groove. */
export const POSED_LOOK = 5;
export const POSED_STRIDE = 6;

// Where a limb meets the next.
/** Its unit normal and offset. */
export const FOLD_PLANE = 0;
/** In x, how far it acts, 0 to 1. */
export const FOLD_STRENGTH = 1;
export const FOLD_STRIDE = 2;
