// An engine opens the heap, and many tests use its parts without one.
import { openHeap } from '../src/memory/kernel';

openHeap();
