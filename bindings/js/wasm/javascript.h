/* JavaScript cannot make a C function pointer, so the modules export pointers to their imports. */
#ifndef TILELORE_JS_JAVASCRIPT_H
#define TILELORE_JS_JAVASCRIPT_H

#define IMPORT(name) __attribute__((import_module("host"), import_name(name)))
#define EXPORT(name) __attribute__((export_name(name)))

#endif
