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
/**
 * In the state, a quad an anchor: the way that pressing pushes, and in w the share of its stiffness that the cage allows
 * for, which is 0 if it does not act this tick. Two kinds have no use for a direction: a pin keeps its last force here,
 * times h², and a contact that does not act keeps in x the ticks that it may sleep.
 */
export const ANCHOR_NORMALS = 22;
/** In the state. */
export const ANCHOR_STATES = 23;
/** In the state, and for the CPU alone: each muscle's contacts that act this tick, a word each, then its first pin. */
export const ACTIVE_CONTACTS = 24;
/** In the inputs: POSE_QUADS a bone. */
export const INPUT_POSES = 25;
// Numbers; from HILL_ROWS_PER_UNIT on they are floats.
/** The sizes of one character's part of `inputs` and `state`. */
export const INPUT_QUADS = 26;
export const STATE_QUADS = 27;
/** Ticks between a contact's searches. */
export const CONTACT_PERIOD = 28;
export const SUBSTEPS = 29;
export const HILL_LAST_ROW = 30;
export const HILL_ROWS_PER_UNIT = 31;
export const TICKS_PER_SECOND_SQUARED = 32;
/** The share of velocity that outlasts a substep, in motion that the cage can follow. */
export const CAGE_RETENTION = 33;
/** Metres a substep. */
export const MAX_STEP = 34;
export const FIBRE_COHESION = 35;
export const VOLUME_FEEDBACK = 36;
/** Metres for a unit of a distance field. */
export const DISTANCE_UNIT = 37;
/** The share of a substep's change of the cage's velocity that also moves it in that substep: `stepDamping`. */
export const KICK_SHARE = 38;
/** The share of velocity that damping takes as a force. Unlike a retention, that is not multiplied by the cage's matrix. */
export const DRAG = 39;
export const HEADER_QUADS = 10;

// A muscle, in words.
export const MUSCLE_FIRST_VERTEX = 0;
export const MUSCLE_END_VERTEX = 1;
export const MUSCLE_BLOCKS = 2;
export const MUSCLE_BLOCK_COUNT = 3;
/** The address of a list of words: each colour's first block, then the block count. */
export const MUSCLE_COLOURS = 4;
export const MUSCLE_COLOUR_COUNT = 5;
/** Its anchors are solved after this colour. */
export const MUSCLE_MIDDLE_COLOUR = 6;
/** Its links come first. */
export const MUSCLE_FIRST_ANCHOR = 7;
export const MUSCLE_FIRST_CONTACT = 8;
export const MUSCLE_FIRST_PIN = 9;
export const MUSCLE_END_ANCHOR = 10;
/** The address of a list of bones, a word each. */
export const MUSCLE_OBSTACLES = 11;
export const MUSCLE_OBSTACLE_COUNT = 12;
/** n: a multiple of 4, and 0 with the V-cycle off. */
export const MUSCLE_CAGE_SIZE = 13;
/** A sparse matrix (see SPARSE_ROW): PᵀM, from vertices to the cage. */
export const MUSCLE_RESTRICTION = 14;
/** A sparse matrix, for the GPU: what each contact adds to the cage matrix's diagonal. */
export const MUSCLE_CONTACT_STIFFNESS = 15;
/**
 * The cage's matrices are symmetric and banded, and are stored by columns from the diagonal down, a float an entry.
 * This is a list of words: each column's first entry, then the entry count.
 */
export const MUSCLE_BAND = 16;
/** The cage matrix with no activation or contact, and what full activation adds. */
export const MUSCLE_RELAXED_MATRIX = 17;
export const MUSCLE_ACTIVE_MATRIX = 18;
/** PᵀMP. The CPU substitutes in its L D Lᵀ, which has 1 / D on the diagonal. A GPU's lanes share out its n × n inverse. */
export const MUSCLE_MASS_FACTOR = 19;
export const MUSCLE_INVERSE_MASS = 20;
/** In the state: this tick's cage matrix, in the back end's own one of those two forms. */
export const MUSCLE_CAGE_MATRIX = 21;
/** In the state: CAGE_ARRAYS arrays of n quads. */
export const MUSCLE_CAGE_STATE = 22;
/** In the state, one quad: see MEAN_LENGTH. */
export const MUSCLE_SUMMARY = 23;
/** A quad a point. */
export const MUSCLE_SURFACE = 24;
export const MUSCLE_SURFACE_COUNT = 25;
/** In the state: DRAWN_STRIDE quads a point. */
export const MUSCLE_DRAWN = 26;
/** PATH_QUADS; 0 if its belly is given no shape. */
export const MUSCLE_PATH = 27;
/** Floats from here on. Normalised fibre length at rest. */
export const MUSCLE_REST_LENGTH = 28;
/** The fine level's mass over the real mass. */
export const MUSCLE_MASS_SCALE = 29;
/** h² over the mass scale: from an acceleration to a move. */
export const MUSCLE_LOAD_SCALE = 30;
/** As CAGE_RETENTION, for the motion that the cage cannot follow. */
export const MUSCLE_DETAIL_RETENTION = 31;
export const MUSCLE_STRIDE = 8;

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
/** The activation that the fibres work at: the input's, with tone, and smoothed. */
export const ACTIVE_STATE = 3;

// A sparse matrix starts with SPARSE_ROW words a row: the word addresses of its first entry and past its last.
// An entry is a column and a float.
export const SPARSE_ROW = 2;
export const SPARSE_ENTRY = 2;

// A cage's arrays.
/** What the cage adds to a vertex's move, and to its velocity. Until it is solved, the CPU has PᵀM Δ in both. */
export const CAGE_SHIFT = 0;
export const CAGE_BOOST = 1;
/** Its own velocity, times h. */
export const CAGE_STEP = 2;
export const CAGE_ARRAYS = 3;
export const MAX_CAGE_SIZE = 512;

// A block holds four tets that share no vertex, a lane each. Matrices are stored by columns, in a rest frame whose
// first axis is the fibre. A lane with no shear stiffness is padding.
export const TET_VERTICES = 0;
/** Dm⁻¹. */
export const TET_INVERSE_REST = 4;
/** As the sweep resolves it. */
export const TET_SHEAR = 13;
export const TET_BULK = 14;
/** σ0 × the volume that is contractile. */
export const TET_MUSCLE = 15;
export const TET_TENDON = 16;
/** Of S = Σ wᵢ bᵢ bᵢᵀ, which turns a stress impulse into a change of F: its trace, and its part along the fibre. */
export const TET_MOBILITY = 17;
export const TET_FIBRE_MOBILITY = 18;
/** Filled volume, m³. */
export const TET_FILLED = 19;
export const BLOCK_STRIDE = 20;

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
/** Pressed, pulled, sliding; in w, what a contact adds to the cage. */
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
/** The weights of a contact's deepest probe. */
export const ANCHOR_POINT = 0;
export const ANCHOR_LAST_GOAL = 1;
/** In w, a contact's bone. */
export const ANCHOR_GOAL = 2;
export const ANCHOR_STATE_STRIDE = 3;

// A bone's distance field: origin and 1 / spacing; then, as words, its size and its byte address in `fields`.
export const FIELD_GRID = 0;
export const FIELD_SIZE = 1;
export const FIELD_STRIDE = 2;

// A point of a render surface is one quad. Its first three words each hold two signed 16-bit shares, for one of the
// tet's edges from corner 0: the point's place along it, over SURFACE_RANGE, and its rest normal's rise along it.
// The tendons of curled fingers are drawn several tets away from those that they ride.
export const SURFACE_RANGE = 16;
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

// A GPU's cycle gives a workgroup a team of muscles, and its lanes a list of jobs for each stage. The lists are in a
// fifth buffer, of words, which starts with a record a team: where each list begins, and where the last one ends.
/** Two words a member: its muscle, and its first row among the team's cages. */
export const TEAM_MEMBERS = 0;
/** For each step of the sweep, a job a lane. */
export const TEAM_SWEEP = 1;
/** Two words for each piece of a restriction's row: its first entry, and its entry count × MAX_CAGE_SIZE + its number. */
export const TEAM_PIECES = 2;
/** Two words a row: a job, and its count of pieces × MAX_CAGE_SIZE + its first. */
export const TEAM_ROWS = 3;
export const TEAM_VERTICES = 4;
export const TEAM_END = 5;
export const TEAM_STRIDE = 6;
export const MAX_MEMBERS = 32;
// A job is (its element × MAX_MEMBERS + its member) × JOB_KINDS + its kind.
export const NO_JOB = 0;
export const TET_JOB = 1;
export const ANCHOR_JOB = 2;
export const JOB_KINDS = 4;

// The kernels, in the order in which they run.
export const SKIN_TARGETS = 0;
export const FIND_CONTACTS = 1;
export const PREPARE_CYCLE = 2;
export const CYCLE = 3;
export const DEFORM_SURFACES = 4;
