import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import ts from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['build/', '**/dist/', 'bindings/js/src/abi*.ts']),
  js.configs.recommended,
  ts.configs.strict,
  { rules: { eqeqeq: 'error' } },
);
