import { testPage } from './page-tests.js';

await testPage('firefox');
