// The units that tools/libraries/bundle.js makes of npm packages.
declare module '*/lib-acorn';
declare module '*/lib-buffer';
declare module '*/lib-lexer';
declare module '*/lib-path';
declare module '*/lib-text';
declare module '*/lib-tr46';
declare module '*/lib-url';
