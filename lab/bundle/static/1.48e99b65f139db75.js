"use strict";(self.rspackChunkbayes_course=self.rspackChunkbayes_course||[]).push([[1],{25(e,r,o){var t=o(26),n=o.n(t),s=o(27),a=(o.n(s))()(n());a.push([e.id,`body {
  --course-accent: var(--jp-brand-color1);
  --course-right: #009e73;
  --course-wrong: #d55e00;
}

.course-button {
  padding: 3px 12px;
  border: 1px solid var(--jp-border-color0);
  border-radius: 4px;
  background: var(--jp-layout-color1);
  color: var(--jp-ui-font-color1);
  font: var(--jp-ui-font-size1) var(--jp-ui-font-family);
  white-space: nowrap;
  cursor: pointer;
}

.course-button.course-main,
.course-explorer .course-use {
  border-color: transparent;
  background: #0072b2;
  color: white;
  font-weight: 600;
}

.course-button:hover {
  filter: brightness(1.15);
}

.course-button:focus-visible,
.course-card summary:focus-visible,
.course-explorer .noUi-handle:focus-visible,
.course-explorer button:focus-visible {
  outline: 2px solid var(--course-accent);
  outline-offset: 2px;
}

/* The panel */

.course-panel {
  display: flex;
  flex-direction: column;
  background: var(--jp-layout-color1);
  color: var(--jp-ui-font-color1);
  font-size: var(--jp-ui-font-size1);
}

.course-panel header {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 8px;
  padding: 10px;
  border-bottom: 1px solid var(--jp-border-color2);
}

.course-panel h2 {
  display: flex;
  justify-content: space-between;
  align-items: baseline;
  margin: 0;
  font-size: var(--jp-ui-font-size2);
}

.course-panel h3 {
  margin: 8px 10px 4px;
  font-size: inherit;
  overflow-wrap: anywhere;
}

.course-panel small,
.course-panel p {
  margin: 0;
  color: var(--jp-ui-font-color2);
  font-size: 12px;
  font-weight: normal;
}

.course-panel .course-main small {
  display: block;
  overflow: hidden;
  color: inherit;
  text-overflow: ellipsis;
}

.course-panel ol {
  margin: 0;
  padding: 0;
  overflow-y: auto;
  list-style: none;
}

.course-row {
  display: grid;
  grid-template-columns: minmax(0, 1fr) auto;
  gap: 3px 6px;
  align-items: baseline;
  width: 100%;
  padding: 5px 10px;
  border: none;
  background: none;
  color: inherit;
  font: inherit;
  text-align: left;
  cursor: pointer;
}

.course-row:hover {
  background: var(--jp-layout-color2);
}

.course-row:focus-visible {
  outline: 2px solid var(--course-accent);
  outline-offset: -2px;
}

.course-row progress {
  grid-column: 1 / -1;
  width: 100%;
  height: 3px;
  border: none;
  background: var(--jp-border-color2);
  appearance: none;
}

.course-row progress::-webkit-progress-bar {
  background: none;
}

.course-row progress::-webkit-progress-value {
  background: var(--course-right);
}

.course-row progress::-moz-progress-bar {
  background: var(--course-right);
}

.course-current {
  background: color-mix(in srgb, var(--course-accent) 9%, transparent);
}

.course-current > .course-row span {
  font-weight: 600;
}

.course-lesson > p {
  padding: 0 10px 4px;
}

.course-actions:not(:empty) {
  display: flex;
  flex-wrap: wrap;
  gap: 6px;
  padding: 2px 10px 6px;
}

.course-questions .course-row {
  grid-template-columns: 1em minmax(0, 1fr) auto;
  padding-block: 3px;
}

.course-questions span {
  overflow: hidden;
  text-overflow: ellipsis;
}

.course-questions i {
  font-style: normal;
}

.course-questions [data-state="passed"] i {
  color: var(--course-right);
}

.course-questions [data-state="failed"] i {
  color: var(--course-wrong);
}

/* The notebook */

.course-banner {
  display: flex;
  gap: 10px;
  align-items: center;
  min-height: 38px;
  padding: 0 12px;
  border-bottom: 1px solid var(--jp-border-color2);
  background: color-mix(in srgb, var(--course-accent) 14%, var(--jp-layout-color1));
  color: var(--jp-ui-font-color1);
  font-size: var(--jp-ui-font-size1);
}

.course-banner span {
  overflow: hidden;
  white-space: nowrap;
  text-overflow: ellipsis;
}

.course-banner > :last-child {
  margin-left: auto;
  border: none;
  background: none;
}

.jp-Notebook .jp-Cell.course-answer .jp-InputArea-editor,
.jp-Notebook .jp-Cell.course-answer .jp-MarkdownOutput {
  border: 1px solid var(--course-accent);
  border-left-width: 5px;
  border-radius: 4px;
  background: color-mix(in srgb, var(--course-accent) 6%, var(--jp-layout-color0));
}

.course-footer,
.course-still {
  margin-left: calc(var(--jp-cell-prompt-width) + var(--jp-cell-collapser-width));
  padding: 6px 4px 4px;
}

.course-footer {
  display: flex;
  gap: 10px;
  align-items: center;
  color: var(--jp-ui-font-color2);
  font-size: 12px;
}

.course-footer button {
  min-width: 5.5em;
}

.cm-line.course-fault {
  background: color-mix(in srgb, var(--course-wrong) 20%, transparent);
  text-decoration: underline wavy var(--course-wrong) 1px;
  text-underline-offset: 3px;
}

/* Sliders */

.course-explorer .course-use {
  display: block !important; /* the kernel hides it, for editors that cannot act on it */
}

.course-still img {
  display: block;
  max-width: 100%;
  margin-top: 6px;
}

.course-busy .course-explorer img.course-result {
  opacity: 0.3;
}

.course-busy .course-explorer div.course-result > * {
  visibility: hidden;
}

.course-busy .course-explorer div.course-result::before {
  position: absolute;
  content: "The kernel is busy. The plot follows the sliders when it is free.";
  font-weight: bold;
}
`,""]),o.d(r,{},{A:a})},27(e){e.exports=function(e){var r=[];return r.toString=function(){return this.map(function(r){var o="",t=void 0!==r[5];return r[4]&&(o+="@supports (".concat(r[4],") {")),r[2]&&(o+="@media ".concat(r[2]," {")),t&&(o+="@layer".concat(r[5].length>0?" ".concat(r[5]):""," {")),o+=e(r),t&&(o+="}"),r[2]&&(o+="}"),r[4]&&(o+="}"),o}).join("")},r.i=function(e,o,t,n,s){"string"==typeof e&&(e=[[null,e,void 0]]);var a={};if(t)for(var i=0;i<this.length;i++){var c=this[i][0];null!=c&&(a[c]=!0)}for(var u=0;u<e.length;u++){var l=[].concat(e[u]);t&&a[l[0]]||(void 0!==s&&(void 0===l[5]||(l[1]="@layer".concat(l[5].length>0?" ".concat(l[5]):""," {").concat(l[1],"}")),l[5]=s),o&&(l[2]&&(l[1]="@media ".concat(l[2]," {").concat(l[1],"}")),l[2]=o),n&&(l[4]?(l[1]="@supports (".concat(l[4],") {").concat(l[1],"}"),l[4]=n):l[4]="".concat(n)),r.push(l))}},r}},26(e){e.exports=function(e){return e[1]}},18(e,r,o){o.r(r);var t=o(19),n=o.n(t),s=o(20),a=o.n(s),i=o(21),c=o.n(i),u=o(22),l=o.n(u),p=o(23),d=o.n(p),f=o(24),v=o.n(f),b=o(25),g={};g.styleTagTransform=v(),g.setAttributes=l(),g.insert=c().bind(null,"head"),g.domAPI=a(),g.insertStyleElement=d(),n()(b.A,g);let m=b.A&&b.A.locals?b.A.locals:void 0;o.d(r,{},{default:m})},19(e){var r=[];function o(e){for(var o=-1,t=0;t<r.length;t++)if(r[t].identifier===e){o=t;break}return o}function t(e,t){for(var n={},s=[],a=0;a<e.length;a++){var i=e[a],c=t.base?i[0]+t.base:i[0],u=n[c]||0,l="".concat(c," ").concat(u);n[c]=u+1;var p=o(l),d={css:i[1],media:i[2],sourceMap:i[3],supports:i[4],layer:i[5]};if(-1!==p)r[p].references++,r[p].updater(d);else{var f=function(e,r){var o=r.domAPI(r);return o.update(e),function(r){r?(r.css!==e.css||r.media!==e.media||r.sourceMap!==e.sourceMap||r.supports!==e.supports||r.layer!==e.layer)&&o.update(e=r):o.remove()}}(d,t);t.byIndex=a,r.splice(a,0,{identifier:l,updater:f,references:1})}s.push(l)}return s}e.exports=function(e,n){var s=t(e=e||[],n=n||{});return function(e){e=e||[];for(var a=0;a<s.length;a++){var i=o(s[a]);r[i].references--}for(var c=t(e,n),u=0;u<s.length;u++){var l=o(s[u]);0===r[l].references&&(r[l].updater(),r.splice(l,1))}s=c}}},21(e){var r={};e.exports=function(e,o){var t=function(e){if(void 0===r[e]){var o=document.querySelector(e);if(window.HTMLIFrameElement&&o instanceof window.HTMLIFrameElement)try{o=o.contentDocument.head}catch(e){o=null}r[e]=o}return r[e]}(e);if(!t)throw Error("Couldn't find a style target. This probably means that the value for the 'insert' parameter is invalid.");t.appendChild(o)}},23(e){e.exports=function(e){var r=document.createElement("style");return e.setAttributes(r,e.attributes),e.insert(r,e.options),r}},22(e,r,o){e.exports=function(e){var r=o.nc;r&&e.setAttribute("nonce",r)}},20(e){e.exports=function(e){if("u"<typeof document)return{update:function(){},remove:function(){}};var r=e.insertStyleElement(e);return{update:function(o){var t,n,s;t="",o.supports&&(t+="@supports (".concat(o.supports,") {")),o.media&&(t+="@media ".concat(o.media," {")),(n=void 0!==o.layer)&&(t+="@layer".concat(o.layer.length>0?" ".concat(o.layer):""," {")),t+=o.css,n&&(t+="}"),o.media&&(t+="}"),o.supports&&(t+="}"),(s=o.sourceMap)&&"u">typeof btoa&&(t+="\n/*# sourceMappingURL=data:application/json;base64,".concat(btoa(unescape(encodeURIComponent(JSON.stringify(s))))," */")),e.styleTagTransform(t,r,e.options)},remove:function(){var e;null===(e=r).parentNode||e.parentNode.removeChild(e)}}}},24(e){e.exports=function(e,r){if(r.styleSheet)r.styleSheet.cssText=e;else{for(;r.firstChild;)r.removeChild(r.firstChild);r.appendChild(document.createTextNode(e))}}}}]);