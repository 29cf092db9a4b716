export const PICTURE_FORMATS = ['dot', 'mermaid', 'svg'] as const;

export type PictureFormat = (typeof PICTURE_FORMATS)[number];
