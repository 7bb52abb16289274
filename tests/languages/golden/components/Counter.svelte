<script context="module">
  export function preload() {}
</script>

<script>
  import Badge from './Badge.svelte';
  export let count = 0;
  const add = () => (count += 1);
</script>

{#if isLarge(count)}
  <Badge label="it's {describe(count)}" on:click={add} />
{:else if (count)}
  <my-element>don't (call)</my-element>
{/if}
