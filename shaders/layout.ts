// The one data layout of the tissue solver, read by the packer, the WASM kernels and (prepended) the WGSL.
//
// There are four buffers: `model` and `fields` never change and are shared between characters; `inputs` is written
// each tick; `state` is all that a character carries forward. Addresses and strides count quads (16 bytes) unless
// they are called words. Positions are relative to the character's centre, which keeps float32 precise anywhere.
// Stiffnesses are stored times h², h being the substep, so a stiffness times a length is an impulse in kg m.

// The model's header, in words. First the addresses of the vertex arrays in the model, a quad a vertex.
/** Rest position, and inverse fine-level mass. */
export const RESTS = 0;
export const SKIN_WEIGHTS = 1;
/** The fibre at rest, and in w the skin's four bones, a byte each. */
export const REST_FIBRES = 2;
/**
 * The share of its offset that a belly spring takes back in a substep, across the fibre and along it; then, from word
 * CAGE_CORNERS on, the four corners of its cage tet, 16 bits each.
 */
export const BELLY_PULLS = 3;
export const CAGE_CORNERS = 2;
export const CAGE_WEIGHTS = 4;
/** Where full effort moves the belly spring's goal, at rest; in w, what full activation adds to its pull across. */
export const BELLY_RISES = 5;
/** Where it would move were the belly twice as thick; in w, the vertex's place along the path, in segments. */
export const BELLY_SWELLS = 6;
// The vertex arrays in the state.
/** The skinned target at the end of the tick. */
export const TARGETS = 7;
/** Position less target. */
export const OFFSETS = 8;
/** The two above, at the start of the tick. */
export const LAST_TARGETS = 9;
export const LAST_OFFSETS = 10;
/** Velocity relative to the target, times h. */
export const STEPS = 11;
/** What gravity, the target's acceleration and the belly's shape add to a substep's move. */
export const LOADS = 12;
/** The skin's rotation, as a quaternion. */
export const TURNS = 13;
/** The fibre, and in w this tick's belly pull across it. */
export const FIBRES = 14;
/** How far the sweep has moved each vertex. Kept apart from positions, whose rounding would swamp it. */
export const MOVES = 15;
/** Predicted position and inverse mass: two arrays, for even and odd substeps, as neighbours read them. */
export const PREDICTIONS = 16;
// Other addresses in the model.
export const MUSCLES = 18;
export const FIELDS = 19;
export const HILL_TABLE = 20;
export const ANCHORS = 21;
/** In the state. */
export const ANCHOR_STATES = 22;
/** In the state, and for the CPU alone: each muscle's anchors that act this tick, a word each, then its end anchor. */
export const ACTIVE_ANCHORS = 23;
/** In the inputs: POSE_QUADS a bone. */
export const INPUT_POSES = 24;
// Numbers; from HILL_ROWS_PER_UNIT on they are floats.
/** The sizes of one character's part of `inputs` and `state`. */
export const INPUT_QUADS = 25;
export const STATE_QUADS = 26;
/** Ticks between a contact's searches. */
export const CONTACT_PERIOD = 27;
export const SUBSTEPS = 28;
export const HILL_LAST_ROW = 29;
export const HILL_ROWS_PER_UNIT = 30;
export const TICKS_PER_SECOND_SQUARED = 31;
/** The share of velocity that outlasts a substep, in motion that the cage can follow. */
export const CAGE_RETENTION = 32;
/** Metres a substep. */
export const MAX_STEP = 33;
export const FIBRE_COHESION = 34;
export const VOLUME_FEEDBACK = 35;
/** Metres for a unit of a distance field. */
export const DISTANCE_UNIT = 36;
export const HEADER_QUADS = 10;

// A muscle, in words.
export const MUSCLE_FIRST_VERTEX = 0;
export const MUSCLE_END_VERTEX = 1;
export const MUSCLE_BLOCKS = 2;
export const MUSCLE_BLOCK_COUNT = 3;
/** The address of a list of words: each colour's first block, then the block count. */
export const MUSCLE_COLOURS = 4;
export const MUSCLE_COLOUR_COUNT = 5;
export const MUSCLE_FIRST_ANCHOR = 6;
export const MUSCLE_END_ANCHOR = 7;
/** The address of a list of bones, a word each. */
export const MUSCLE_OBSTACLES = 8;
export const MUSCLE_OBSTACLE_COUNT = 9;
/** n: a multiple of 4, and 0 with the V-cycle off. */
export const MUSCLE_CAGE_SIZE = 10;
/** A sparse matrix (see SPARSE_ROW): PᵀM, from vertices to the cage. */
export const MUSCLE_RESTRICTION = 11;
/** A sparse matrix from anchors to the cage: the stiffness that each contact adds while it is active. */
export const MUSCLE_CONTACT_STIFFNESS = 12;
/** n × n: (PᵀMP)⁻¹. */
export const MUSCLE_INVERSE_MASS = 13;
/** n × n: the cage's mass and stiffness when relaxed, and what full activation adds. */
export const MUSCLE_RELAXED_MATRIX = 14;
export const MUSCLE_ACTIVE_MATRIX = 15;
/** In the state, n × n: the inverse of this tick's cage matrix. */
export const MUSCLE_CAGE_INVERSE = 16;
/** In the state: CAGE_ARRAYS arrays of n quads. */
export const MUSCLE_CAGE_STATE = 17;
/** In the state, one quad: see MEAN_LENGTH. */
export const MUSCLE_SUMMARY = 18;
/** A quad a point. */
export const MUSCLE_SURFACE = 19;
export const MUSCLE_SURFACE_COUNT = 20;
/** In the state: DRAWN_STRIDE quads a point. */
export const MUSCLE_DRAWN = 21;
/** PATH_QUADS; 0 if its belly is given no shape. */
export const MUSCLE_PATH = 22;
/** Floats from here on. Normalised fibre length at rest. */
export const MUSCLE_REST_LENGTH = 23;
/** The fine level's mass over the real mass. */
export const MUSCLE_MASS_SCALE = 24;
/** h² over the mass scale: from an acceleration to a move. */
export const MUSCLE_LOAD_SCALE = 25;
/** As CAGE_RETENTION, for the motion that the cage cannot follow. */
export const MUSCLE_DETAIL_RETENTION = 26;
export const MUSCLE_STRIDE = 7;

// A muscle's path is its centre line: a chain of skinned points, and then a quad for each segment between them.
export const PATH_SEGMENTS = 8;
/** Rest position, and in w four bones, a byte each. */
export const PATH_POINTS = 0;
export const PATH_WEIGHTS = 9;
/** Its rest length; the share of it that is tendon; its share of the belly; 1 / the whole belly's rest length. */
export const PATH_SEGMENT = 18;
export const PATH_QUADS = 26;

// A muscle's summary, in words.
export const MEAN_LENGTH = 0;
/** Added to every tet's rest volume ratio, to hold the whole muscle's volume. */
export const SWELL = 1;
/** 1 + the activation that the cage inverse was made for, if without contacts; else 0. */
export const INVERTED_FOR = 2;
/** The activation that the fibres work at: the input's, with tone, and smoothed. */
export const ACTIVE_STATE = 3;

// A sparse matrix starts with SPARSE_ROW words a row: the word addresses of its first entry and past its last.
// An entry is a column and a float.
export const SPARSE_ROW = 2;
export const SPARSE_ENTRY = 2;

// A cage's arrays.
export const CAGE_IMPULSE = 0;
export const CAGE_CORRECTION = 1;
export const CAGE_STEP = 2;
export const CAGE_ARRAYS = 3;
export const MAX_CAGE_SIZE = 512;

// A block holds four tets that share no vertex, a lane each. Matrices are stored by columns, in a rest frame whose
// first axis is the fibre. A lane with no shear stiffness is padding.
export const TET_VERTICES = 0;
/** Dm⁻¹. */
export const TET_INVERSE_REST = 4;
export const TET_SHEAR = 13;
export const TET_BULK = 14;
/** σ0 × the volume that is contractile. */
export const TET_MUSCLE = 15;
export const TET_TENDON = 16;
/** Filled volume, m³. */
export const TET_FILLED = 17;
/** Its anchors end where the next lane's begin. */
export const TET_FIRST_ANCHOR = 18;
export const BLOCK_STRIDE = 19;

// An anchor is a spring from a point in a tet to a goal: a pin, one side of a link, or the tet's bone contact.
export const PIN = 0;
export const LINK = 1;
export const CONTACT = 2;
/**
 * Words: the kind; a pin's bone, a link's turning vertex or a contact's probe count; the address of a link's
 * LINK_QUADS or a contact's probes, a quad of weights each.
 */
export const ANCHOR_INFO = 0;
export const ANCHOR_VERTICES = 1;
/** For a contact, the middle of its probes. */
export const ANCHOR_WEIGHTS = 2;
/** Pressed, pulled, sliding. */
export const ANCHOR_STIFFNESS = 3;
/** A pin's rest position; a link's rest offset from its partner; in w, the radius of a contact's probes. */
export const ANCHOR_REST = 4;
export const ANCHOR_STRIDE = 5;
export const LINK_REST_NORMAL = 0;
export const LINK_PARTNER_VERTICES = 1;
export const LINK_PARTNER_WEIGHTS = 2;
export const LINK_QUADS = 3;
export const MAX_OBSTACLES = 16;

// An anchor's state.
/**
 * The way that pressing pushes, and in w the share of its stiffness that the cage allows for: 0 if it does not act
 * this tick. Two kinds have no use for a direction: a pin keeps its last force here, times h², and a contact that does
 * not act keeps in x the ticks that it may sleep.
 */
export const ANCHOR_NORMAL = 0;
export const ANCHOR_POINT = 1;
export const ANCHOR_LAST_GOAL = 2;
/** In w, a contact's bone. */
export const ANCHOR_GOAL = 3;
export const ANCHOR_STATE_STRIDE = 4;

// A bone's distance field: origin and 1 / spacing; then, as words, its size and its byte address in `fields`.
export const FIELD_GRID = 0;
export const FIELD_SIZE = 1;
export const FIELD_STRIDE = 2;

// A point of a render surface is one quad. Its first three words each hold two signed 16-bit shares, for one of the
// tet's edges from corner 0: the point's place along it, over SURFACE_RANGE, and its rest normal's rise along it.
export const SURFACE_RANGE = 4;
/** The word address of its tet's lane. */
export const SURFACE_LANE = 3;
/** Position, and in w the fibre's strain. */
export const DRAWN_POSITION = 0;
/** Unit normal, and in w the muscle's activation. */
export const DRAWN_NORMAL = 1;
export const DRAWN_STRIDE = 2;

// The inputs, all floats. First some single words.
/** On a GPU, a bit for each kernel that is to run for this character. */
export const INPUT_DUE = 0;
/** For drawing: how far between the last two ticks, and how much of the offsets to show. Both 0 to 1. */
export const INPUT_BLEND = 1;
export const INPUT_PRESENCE = 2;
/** Ticks since the pose last jumped rather than moved. */
export const INPUT_AGE = 3;
/** Gravity less the centre's acceleration. */
export const INPUT_LOAD = 1;
/** A word a muscle. */
export const INPUT_ACTIVATIONS = 2;
export const POSE_ROTATION = 0;
export const POSE_TRANSLATION = 1;
/** Added to the two above, for the start of the tick. */
export const POSE_LAST = 2;
export const POSE_QUADS = 4;

// The kernels, in the order in which they run.
export const SKIN_TARGETS = 0;
export const FIND_CONTACTS = 1;
export const PREPARE_CYCLE = 2;
export const CYCLE = 3;
export const DEFORM_SURFACES = 4;
