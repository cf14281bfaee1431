import { CrewMember, type CrewPass } from '../../engine/simulation/tissue/cpu/crew.ts';

self.onmessage = ({ data }: MessageEvent<CrewPass>) => {
  CrewMember.join(data)
    .then((member) => {
      postMessage('ready');
      member.follow();
    })
    .catch(reportError);
};
