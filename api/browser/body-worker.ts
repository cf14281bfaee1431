import { buildBody } from '../../engine/authoring/anatomy/build.ts';
import { humanAnatomy } from '../../engine/authoring/human/anatomy.ts';
import { humanFigure } from '../../engine/authoring/human/generate.ts';
import type { HumanOptions } from '../../engine/authoring/human/options.ts';
import { writeBody } from '../../engine/formats/body-file.ts';
import type { Quality } from '../../engine/simulation/tissue/quality.ts';

export interface BodyOrder {
  readonly human: HumanOptions;
  readonly quality: Quality;
}

export type BodyNews = { share: number; step: string } | { warning: string } | { bytes: Uint8Array };

const tell = (news: BodyNews, transfer: Transferable[] = []) => postMessage(news, { transfer });

async function build({ human, quality }: BodyOrder): Promise<void> {
  const body = await buildBody({
    ...humanAnatomy(human),
    figure: humanFigure(human),
    quality,
    onProgress: (share, step) => tell({ share, step }),
    onWarning: (warning) => tell({ warning }),
  });
  const bytes = writeBody(body);
  tell({ bytes }, [bytes.buffer]);
}

self.onmessage = ({ data }: MessageEvent<BodyOrder>) => build(data).catch(reportError);
