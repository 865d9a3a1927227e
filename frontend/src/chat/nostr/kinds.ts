/** The kinds that the chat reads or writes. */
export const Kind = {
  profile: 0,
  deletion: 5,
  reaction: 7,
  message: 9,
  vanish: 62,
  report: 1984,
  archived: 8002,
  addMember: 9000,
  removeMember: 9001,
  editChannel: 9002,
  moderatorDeletion: 9005,
  createChannel: 9007,
  deleteChannel: 9008,
  join: 9021,
  leave: 9022,
  removeFromRoster: 9031,
  changeRole: 9032,
  ban: 9040,
  unban: 9041,
  timeout: 9042,
  endTimeout: 9043,
  resolveReport: 9044,
  roster: 13534,
  presence: 20001,
  typing: 20002,
  socketAuth: 22242,
  mediaAuth: 24242,
  httpAuth: 27235,
  appData: 30078,
  channel: 39000,
  channelMembers: 39002,
  threadSummary: 39005,
  windowBounds: 39006,
  richMessage: 40002,
  edit: 40003,
  pin: 40004,
  diff: 40008,
  notice: 40099,
  openDM: 41010,
  addedToChannel: 44100,
  removedFromChannel: 44101,
  forumPost: 45001,
  forumComment: 45003,
} as const;

/** The kinds in which somebody says something. */
export const messageKinds: number[] = [
  Kind.message,
  Kind.richMessage,
  Kind.diff,
  Kind.forumPost,
  Kind.forumComment,
];

/** The kinds that take a row of a timeline. */
export const rowKinds: number[] = [...messageKinds, Kind.notice];

/** The kinds that remove the event which they name. */
export const deletionKinds: number[] = [Kind.deletion, Kind.moderatorDeletion];
