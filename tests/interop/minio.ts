// `const minio = await startMinio()`, then `minio.upload(folder, 'bucket/prefix')`. Run hivelet with `minio.env`, compare
// `minio.inventory('bucket')` before and after, and call `minio.stop()` at the end.
export { awsEnvironment, startMinio } from '../../scripts/s3/minio.mjs';
export { startProxy } from '../../scripts/s3/proxy.mjs';

if (!process.env.MINIO) throw new Error('set MINIO, or run .ci/with-interop npm run test:interop');
