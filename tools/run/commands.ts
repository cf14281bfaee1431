import { type Save, writeFolder, writeOutput } from '../cli/output.ts';
import { printResult } from '../cli/terminal.ts';
import type { Output, ProfileOptions, RunOptions } from './options.ts';
import { recordActivations } from './record-activations.ts';
import { recordMotion } from './record-motion.ts';
import { recordPictures } from './record-pictures.ts';
import { recordTets } from './record-tets.ts';
import type { Recorder, Run } from './recorder.ts';
import { describeReport, type Report } from './report.ts';
import { stepScene } from './step-scene.ts';
import { describeTimings } from './timings.ts';

const RECORDERS: Record<Output, (run: Run, save: Save, options: RunOptions) => Recorder> = {
  motion: recordMotion,
  activations: (run, save) => recordActivations(run, save, 'csv'),
  sto: (run, save) => recordActivations(run, save, 'sto'),
  tets: recordTets,
  picture: recordPictures,
};

export async function runScene(name: string, options: RunOptions): Promise<void> {
  const runAndSave = async (save: Save): Promise<Report> => {
    const outputs = (options.save ?? []).map((output) => (run: Run) => RECORDERS[output](run, save, options));
    const { report } = await stepScene(name, options, outputs);
    await save('report.json', `${JSON.stringify(report, undefined, 2)}\n`);
    return report;
  };
  const report = options.out ? await writeFolder(options.out, runAndSave) : (await stepScene(name, options)).report;
  const saved = options.out ? `\nsaved in ${options.out}: ${['report', ...(options.save ?? [])].join(', ')}` : '';
  printResult(report, describeReport(report) + saved, options.json);
}

export async function profileScene(name: string, options: ProfileOptions): Promise<void> {
  const { report, profiler } = await stepScene(name, options);
  if (options.trace) await writeOutput(options.trace, JSON.stringify(profiler.trace()));
  printResult(report, describeTimings(report), options.json);
}
