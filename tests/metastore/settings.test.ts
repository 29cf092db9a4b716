import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readHiveSite } from '../../src/metastore';
import { metastoreOptions } from '../../src/metastore/settings';
import { failureOf } from './harness';

const optionsOf = (settings) =>
  metastoreOptions(new Map(Object.entries({ 'hive.metastore.uris': 'thrift://a.test', ...settings })), 'ann');

describe('settings', () => {
  test('addresses may lack a port, be IPv6, and lie on several lines', () => {
    const { addresses } = optionsOf({ 'hive.metastore.uris': '\n thrift://a.test,\n thrift://[::1]:1/,' });
    expect(addresses).toEqual([
      { host: 'a.test', port: 9083, uri: 'thrift://a.test:9083' },
      { host: '::1', port: 1, uri: 'thrift://[::1]:1' },
    ]);
  });

  test.each([
    ['20', 20_000],
    ['1800s', 1_800_000],
    ['5 min', 300_000],
    ['250ms', 250],
    ['0', 0],
    ['365d', 2 ** 31 - 1],
  ])('a time-out of %s is %d ms', (text, silenceMs) => {
    expect(optionsOf({ 'hive.metastore.client.socket.timeout': text })).toMatchObject({ silenceMs });
  });

  test("Hive 3's names win", () => {
    const options = optionsOf({ 'metastore.thrift.uris': 'thrift://b.test', 'metastore.use.SSL': 'TRUE' });
    expect(options).toMatchObject({ addresses: [{ host: 'b.test' }], tls: true });
  });

  test('a principal counts only with SASL, and then the ticket says who asks', () => {
    const principal = { 'hive.metastore.kerberos.principal': 'hive/_HOST@A.TEST' };
    expect(optionsOf(principal)).toMatchObject({ principal: undefined, user: 'ann' });
    const secure = optionsOf({ ...principal, 'hive.metastore.sasl.enabled': 'true' });
    expect(secure).toMatchObject({ principal: 'hive/_HOST@A.TEST', user: undefined });
  });

  test.each([
    ['uris', '', 'uris must be thrift://host:port'],
    ['uris', 'a.test:9083', 'uris must be thrift://host:port'],
    ['uris', 'thrift://a.test:70000', 'uris must be thrift://host:port'],
    ['client.socket.timeout', 'soon', 'timeout must be a time such as 30s'],
    ['failure.retries', '-1', 'retries must be a whole number'],
    ['use.SSL', 'yes', 'use.SSL must be true or false'],
    ['sasl.enabled', 'true', "kerberos.principal must be the server's principal"],
    ['thrift.compact.protocol.enabled', 'true', "Thrift's compact protocol, which is not supported"],
    ['client.transport.mode', 'http', 'Thrift over HTTP'],
    ['client.auth.mode', 'PLAIN', 'a login other than Kerberos'],
    ['service.discovery.mode', 'zookeeper', 'through ZooKeeper'],
    ['catalog.default', 'spark', "a catalog other than 'hive'"],
  ])('%s=%s is refused', (name, value, message) => {
    expect(failureOf(() => optionsOf({ [`hive.metastore.${name}`]: value })).message).toContain(message);
  });
});

describe('hive-site.xml', () => {
  const property = (name, value, more = '') =>
    `<property><name>${name}</name><value>${value}</value>${more}</property>`;
  const site = (body) => `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">${body}</configuration>`;

  function read(text, others = {}) {
    const folder = mkdtempSync(join(tmpdir(), 'hivelet-site-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const [name, contents] of Object.entries({ 'hive-site.xml': text, ...others }))
      writeFileSync(join(folder, name), contents);
    return Object.fromEntries(readHiveSite(join(folder, 'hive-site.xml'), { HOST: 'a.test' }));
  }

  test('is read as editors and installers save it', () => {
    const head = '\ufeff<?xml version="1.0"?>\r\n<?xml-stylesheet type="text/xsl" href="configuration.xsl"?>\r\n';
    const body = [
      `<!-- ${property('old', 1)} -->`,
      property('\r\n a ', 'x &amp; <![CDATA[<y>]]>', '<description>text</description>'),
      '<property name="short" value="2"/><property><name>bare</name></property>',
      property('empty', ''),
    ];
    expect(read(head + site(body.join('\r\n')))).toEqual({ a: 'x & <y>', short: '2', empty: '' });
  });

  test('a later value wins, unless the earlier one is final', () => {
    const body = [property('a', 1), property('a', 2), property('b', 1, '<final>true</final>'), property('b', 2)];
    expect(read(site(body.join('')))).toEqual({ a: '2', b: '1' });
  });

  test('variables are filled in where they are known', () => {
    const values = { uri: '${host}:${env.PORT:-9083}', host: '${env.HOST}', tmp: '${system:x}', loop: 'x${loop}' };
    const body = Object.entries(values).map(([name, value]) => property(name, value));
    expect(read(site(body.join('')))).toEqual({ ...values, uri: 'a.test:9083', host: 'a.test' });
  });

  test('other files are included', () => {
    const body = '<xi:include href="more.xml"/><xi:include href="absent.xml"><xi:fallback/></xi:include>';
    expect(read(site(body), { 'more.xml': site(property('a', 1)) })).toEqual({ a: '1' });
  });

  test.each([
    [site('\n<property><value>s3cret&pw</valu></property>'), /is not well-formed XML, near line 2$/],
    ['', /is not well-formed XML/],
    ['<workflow-app/>', /its root element is not <configuration>/],
    [site('<xi:include href="hive-site.xml"/>'), /includes itself/],
    [site('<xi:include href="absent.xml"/>'), /absent.xml/],
  ])('%j is refused', (text, message) => {
    expect(failureOf(() => read(text))).toMatchObject({
      kind: expect.any(String),
      message: expect.stringMatching(message),
    });
  });
});
