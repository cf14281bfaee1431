import asc from 'assemblyscript/asc';

// Runs the compiler on each list of arguments in a JSON array. Loading it takes longer than most kernels do, so they
// share one process. This is plain JavaScript, since tsx would spend ten seconds on rewriting the compiler.
for (const args of JSON.parse(process.argv[2])) {
  const { error } = await asc.main(args, { stderr: process.stderr });
  if (error) process.exit(1);
}
